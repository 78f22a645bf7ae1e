# The Python package. It is laid out in python/ of the build folder as it is in a wheel, where the
# package's folder is also the program's prefix.
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
    message(STATUS "No Python 3.10 or later with its headers: leaving out the package")
    assay_test(python sh -c "exit 3")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(python_core MODULE ${sources})
set_target_properties(python_core PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY assay INSTALL_RPATH "")
target_compile_definitions(python_core PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(python_core PRIVATE Python::Module assay::static)
target_link_options(python_core PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS python_core DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)

# Links, so that an edit to the Python needs no build.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} assay/* _assay_launcher)
list(FILTER entries EXCLUDE REGEX __pycache__)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/assay)
foreach(entry IN LISTS entries)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${entry} ${CMAKE_CURRENT_BINARY_DIR}/${entry} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../bin ${CMAKE_CURRENT_BINARY_DIR}/assay/bin SYMBOLIC)

if(SKBUILD)
    return()
endif()

assay_test(python ${PROJECT_SOURCE_DIR}/tests/python/run.sh ${CMAKE_CURRENT_BINARY_DIR})
if(ASSAY_SANITIZE)
    # The interpreter is not instrumented, and does not free everything. ASan must find C++'s
    # runtime at its start, to intercept the exceptions of other modules.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                    OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
    set_tests_properties(python PROPERTIES ENVIRONMENT
        "LD_PRELOAD=${asan}:libstdc++.so.6;ASAN_OPTIONS=detect_leaks=0;PYTHONMALLOC=malloc")
endif()
