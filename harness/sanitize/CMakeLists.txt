# What `verify --sanitize` gives Helgrind. Without Valgrind's header it says that it cannot run.
assay_share(sanitize harness/sanitize/*.supp)
find_path(VALGRIND_INCLUDE_DIR valgrind/helgrind.h)
if(VALGRIND_INCLUDE_DIR)
    assay_module(openmp lib/assay/sanitize openmp.c)
    target_include_directories(module_openmp SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR})
    install(TARGETS module_openmp DESTINATION lib/assay/sanitize)
    add_dependencies(program module_openmp)
endif()
