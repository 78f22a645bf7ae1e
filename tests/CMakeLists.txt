find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC harness PkgConfig::CMOCKA)

add_library(faulty MODULE plugins/faulty.c)
add_library(faulty_version MODULE plugins/faulty_version.c)
set(plugins faulty faulty_version)
if(ASSAY_HAS_CUDA)
    add_library(faulty_cuda MODULE)
    assay_cuda_sources(faulty_cuda PORTABLE plugins/faulty_cuda.cu)
    list(APPEND plugins faulty_cuda)
endif()
foreach(plugin IN LISTS plugins)
    target_include_directories(${plugin} PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
    set_target_properties(${plugin} PROPERTIES PREFIX ""
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)
endforeach()

# A test that cannot run here exits as the program does when the machine lacks something.
function(assay_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 3)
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

add_test(NAME verify COMMAND program verify)
assay_test(verify.cuda program verify variant=cuda --require-gpu)

# This suite names every peer, so it reads only where all were built.
if(TARGET peer_m4ri AND TARGET peer_m4rie AND TARGET peer_cusolver)
    add_test(NAME headline_suite COMMAND program sweep headline --dry-run)
endif()

# Results that a release has stored must go on opening.
file(COPY ${PROJECT_SOURCE_DIR}/results/h200 DESTINATION stored)
add_test(NAME stored_results COMMAND program report stored/h200)
