# Modules that the program loads: peers, and the plug-ins of tests.

# Builds the target module_NAME, which is FOLDER/NAME.so, from C or CUDA files.
function(assay_module name folder)
    set(target module_${name})
    add_library(${target} MODULE ${ARGN})
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    target_link_libraries(${target} PRIVATE assay::plugin m)
    list(FILTER ARGN INCLUDE REGEX "\\.cu$")
    if(ARGN)
        assay_cuda_sources(${target} PORTABLE ${ARGN})
    endif()
endfunction()

# A module from each of the files, under the file's name. Those in CUDA need a toolkit.
function(assay_module_each folder)
    foreach(file IN LISTS ARGN)
        if(ASSAY_HAS_CUDA OR NOT file MATCHES "\\.cu$")
            cmake_path(GET file STEM name)
            assay_module(${name} ${folder} ${file})
        endif()
    endforeach()
endfunction()
