find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support STATIC support/devices.c support/program.c)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC harness PkgConfig::CMOCKA)

foreach(name commands engine faults formats hard_cases library reference report tridiagonal_file tridiag)
    add_executable(test_${name} test_${name}.c)
    target_link_libraries(test_${name} PRIVATE test_support)
endforeach()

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

foreach(name commands engine formats reference report tridiagonal_file)
    add_test(NAME ${name} COMMAND test_${name})
endforeach()

# These run once for each device. Without a GPU they exit as the program does, which is a skip.
foreach(name faults hard_cases library tridiag)
    add_test(NAME ${name}.cpu COMMAND test_${name} cpu)
    add_test(NAME ${name}.cuda COMMAND test_${name} cuda)
    set_tests_properties(${name}.cuda PROPERTIES SKIP_RETURN_CODE 3)
endforeach()

foreach(problem gf2-mul gf256-mul gf2-rref gf256-rref tridiag-eig)
    add_test(NAME verify.${problem} COMMAND program verify ${problem})
endforeach()

# This suite names every peer, so it reads only where all were built.
if(TARGET peer_m4ri AND TARGET peer_m4rie AND TARGET peer_cusolver)
    add_test(NAME headline_suite COMMAND program sweep headline --dry-run)
endif()

# Results that a release has stored must go on opening.
file(COPY ${PROJECT_SOURCE_DIR}/results/h200 DESTINATION stored)
add_test(NAME stored_results COMMAND program report stored/h200)

add_test(NAME verify.cuda COMMAND program verify variant=cuda --require-gpu)
set_tests_properties(verify.cuda PROPERTIES SKIP_RETURN_CODE 3)
