# The Python package, and the program as a module that an interpreter can load.
#
# Both lie in lib/assay/python/ of a build or an installation. In a wheel the package is itself the
# prefix, and holds the program.
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
    message(STATUS "No Python 3.10 or later with its headers: leaving out the package")
    assay_test(python sh -c "exit 3")
    return()
endif()

set(place lib/assay/python)
set(folder ${PROJECT_BINARY_DIR}/${place})

add_library(python_program MODULE program/entry.c)
set_target_properties(python_program PROPERTIES PREFIX "" OUTPUT_NAME program
                      LIBRARY_OUTPUT_DIRECTORY ${folder} INSTALL_RPATH $ORIGIN/../..)
target_link_libraries(python_program PRIVATE commands)
target_link_options(python_program PRIVATE LINKER:--exclude-libs,ALL,--no-undefined)
install(TARGETS python_program DESTINATION ${place})
install(FILES program/main.py DESTINATION ${place})

file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(python_core MODULE ${sources})
set_target_properties(python_core PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${folder}/assay INSTALL_RPATH "")
target_compile_definitions(python_core PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(python_core PRIVATE Python::Module assay::static)
target_link_options(python_core PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS python_core DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
if(SKBUILD)
    return()
endif()

install(TARGETS python_core DESTINATION ${place}/assay COMPONENT library)
install(DIRECTORY assay _assay_launcher DESTINATION ${place} COMPONENT library
        PATTERN __pycache__ EXCLUDE)

# Links, so that an edit to the Python needs no build.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} assay/*.py assay/*.pyi)
file(MAKE_DIRECTORY ${folder}/assay)
foreach(entry IN LISTS entries ITEMS assay/_places assay/_plugins _assay_launcher)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${entry} ${folder}/${entry} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/program/main.py ${folder}/main.py SYMBOLIC)

assay_test(python ${PROJECT_SOURCE_DIR}/tests/python/run.sh ${folder})
if(ASSAY_SANITIZE)
    # The interpreter is not instrumented, and does not free everything. ASan must find C++'s
    # runtime at its start, to intercept the exceptions of other modules.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                    OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
    set_tests_properties(python PROPERTIES ENVIRONMENT
        "LD_PRELOAD=${asan}:libstdc++.so.6;ASAN_OPTIONS=detect_leaks=0;PYTHONMALLOC=malloc")
endif()
