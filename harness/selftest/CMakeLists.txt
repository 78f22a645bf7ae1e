target_sources(commands PRIVATE mutants.c scale.c)
assay_share(selftest harness/problems/*/*.mtx)

# The plug-ins have a folder of their own, where no other command looks for peers. The tests load
# them too.
set(folder lib/assay/selftest)
assay_module_each(${folder} faulty.c faulty_cuda.cu)
target_link_libraries(module_faulty PRIVATE OpenMP::OpenMP_C)
# So that sanitizers name the lines, and the compiler lets the faults through.
target_compile_options(module_faulty PRIVATE -g -Wno-uninitialized -Wno-maybe-uninitialized)
set_source_files_properties(faulty_cuda.cu PROPERTIES COMPILE_OPTIONS -lineinfo)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)
foreach(name faulty faulty_cuda)
    if(TARGET module_${name})
        install(TARGETS module_${name} DESTINATION ${folder})
        add_dependencies(program module_${name})
        file(CREATE_LINK ../assay/selftest/${name}.so ${PROJECT_BINARY_DIR}/lib/tests/${name}.so SYMBOLIC)
    endif()
endforeach()
