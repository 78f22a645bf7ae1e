find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC harness PkgConfig::CMOCKA)

file(GLOB plugins CONFIGURE_DEPENDS plugins/*.c plugins/*.cu
     ../examples/plugins/*.c ../examples/plugins/*.cu)
assay_module_each(lib/tests ${plugins})
foreach(file IN LISTS plugins)
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${PROJECT_BINARY_DIR}/lib/tests/sources/${name} COPYONLY)
endforeach()

# A test that cannot run here exits with 3, as the program does when the machine lacks something. A
# script exits with 77, so that a 3 from one of its commands is a failure.
function(assay_test name command)
    add_test(NAME ${name} COMMAND ${command} ${ARGN})
    set(skip 3)
    if(command MATCHES "\\.sh$")
        set(skip 77)
    endif()
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skip})
endfunction()

file(GLOB tests CONFIGURE_DEPENDS test_*.c test_*.sh each_device/test_*.c)
foreach(file IN LISTS tests)
    string(REGEX REPLACE ".*/test_(.*)\\.(c|sh)$" "\\1" name ${file})
    if(file MATCHES "\\.sh$")
        assay_test(${name} ${file} $<TARGET_FILE:program>)
        continue()
    endif()
    add_executable(test_${name} ${file})
    target_link_libraries(test_${name} PRIVATE test_support)
    if(file MATCHES "/each_device/[^/]*$")
        assay_test(${name}.cpu test_${name} cpu)
        assay_test(${name}.cuda test_${name} cuda)
    else()
        assay_test(${name} test_${name})
    endif()
endforeach()

target_link_options(test_sampling PRIVATE
    LINKER:--wrap=clock_gettime,--wrap=host_flush_cache,--wrap=nvml_is_throttled,--wrap=nvml_joules)
target_include_directories(test_loader PRIVATE ../impl)
add_subdirectory(stored/first-release first-release)

# It has a CUDA runtime of its own, as a user's program would.
if(ASSAY_HAS_CUDA)
    add_executable(test_guest)
    assay_cuda_sources(test_guest PORTABLE test_guest.cu)
    target_link_libraries(test_guest PRIVATE assay::static PkgConfig::CMOCKA)
    assay_test(guest.cuda test_guest)
else()
    assay_test(guest.cuda sh -c "exit 3")
endif()

# These go through the static library, so on a GPU they show that its kernels are still registered.
file(GLOB examples CONFIGURE_DEPENDS ../examples/library/*.c)
foreach(file IN LISTS examples)
    cmake_path(GET file STEM name)
    add_executable(example_${name} ${file})
    set_target_properties(example_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY examples)
    target_link_libraries(example_${name} PRIVATE assay::static m)
    add_test(NAME example_${name}.cpu COMMAND example_${name} cpu)
    assay_test(example_${name}.cuda example_${name} cuda)
endforeach()

add_test(NAME verify COMMAND program verify)
assay_test(verify.cuda program verify variant=cuda --require-gpu)
assay_test(verify.gf2_from_host program verify gf2-mul variant=cuda-host --require-gpu)
assay_test(verify.gf256_from_host program verify gf256-mul variant=cuda-host --require-gpu)

# More matrices than cuSOLVER takes in one call.
if(TARGET module_cusolver)
    assay_test(verify.cusolver program verify tridiag-eig n=4 batch=200000 variant=cusolver --require-gpu)
endif()

# A suite reads only where the peers that it names were built, or in Python installed.
set(missing_peers "no variant 'torch'")
foreach(peer IN ITEMS m4ri m4rie isa-l cusolver cublas)
    if(NOT TARGET module_${peer})
        list(APPEND missing_peers "no variant '${peer}'")
    endif()
endforeach()
file(GLOB suites CONFIGURE_DEPENDS ../datasets/suites/*.suite)
foreach(file IN LISTS suites)
    cmake_path(GET file STEM name)
    add_test(NAME suite.${name} COMMAND program sweep ${name} --dry-run)
    set_tests_properties(suite.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "${missing_peers}")
endforeach()

# Rows of each length round its vectors, and more of them than it takes in one pass.
add_test(NAME verify.isa-l COMMAND program verify gf256-mul variant=isa-l,isa-l-avx2
         m=1,6,7 k=1,10 n=1,31,65,40007 op=mul,addmul pad=1)
set_tests_properties(verify.isa-l PROPERTIES SKIP_REGULAR_EXPRESSION "no variant 'isa-l'")

# Results that a release has stored must go on opening.
file(COPY stored/ DESTINATION stored PATTERN first-release EXCLUDE)
add_test(NAME stored_results COMMAND program report stored/h200 stored/epyc stored/h100)

# Other projects could not link a library that is built with sanitizers.
if(NOT ASSAY_SANITIZE)
    if(ASSAY_HAS_CUDA)
        set(nvcc ${CMAKE_CUDA_COMPILER})
    endif()
    assay_test(package.install ${CMAKE_CURRENT_SOURCE_DIR}/package/install.sh ${PROJECT_BINARY_DIR} ${nvcc})
    assay_test(package.fetch ${CMAKE_CURRENT_SOURCE_DIR}/package/fetch.sh ${nvcc})
endif()
