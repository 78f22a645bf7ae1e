# Languages, warnings and GPU targets for everything in the project.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A bundle's libraries lie in lib/, and unlike RUNPATH, RPATH also serves their own dependencies.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib $ORIGIN/..)
add_link_options(LINKER:--disable-new-dtags)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for a FLINT or an M4RI that is not the system's
# Otherwise CMake pads the path with an empty entry, which stands for the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# A project that includes this one and names no kind of build should still get fast kernels.
add_compile_options($<$<CONFIG:>:-O3>)

find_package(OpenMP REQUIRED COMPONENTS C)

set(c_options -D_GNU_SOURCE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wvla -Wformat=2)
# Kernels are written like C, with enums for constants and zero for fields left out.
set(cuda_options -Xcompiler=-Wall,-Wextra,-Wshadow,-Wno-missing-field-initializers
    -Xcompiler=-Wno-deprecated-enum-enum-conversion,-Wno-deprecated-enum-float-conversion)
if(ASSAY_STRICT)
    list(APPEND c_options -Werror)
    list(APPEND cuda_options -Werror=all-warnings -Xcompiler=-Werror)
endif()
if(ASSAY_SANITIZE)
    set(ASSAY_SANITIZER_OPTIONS -fsanitize=address,undefined -fno-sanitize-recover=all)
    # UBSan's rewriting of shifts hides from GCC that their results are in range, and its tests for
    # NULL make GCC expect one.
    list(APPEND c_options -Wno-conversion -Wno-format-truncation -g ${ASSAY_SANITIZER_OPTIONS})
    add_link_options(${ASSAY_SANITIZER_OPTIONS})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${c_options}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")

set(ASSAY_HAS_CUDA OFF)
if(ASSAY_CUDA)
    find_package(CUDAToolkit 12.5 QUIET)
    if(CUDAToolkit_FOUND)
        set(ASSAY_HAS_CUDA ON)
    else()
        message(STATUS "No CUDA toolkit 12.5 or later: building for the CPU only")
    endif()
endif()

if(ASSAY_HAS_CUDA)
    if(NOT CMAKE_CUDA_COMPILER)
        set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
    endif()
    set(CMAKE_CUDA_ARCHITECTURES OFF) # assay_cuda_sources names them
    set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
    enable_language(CUDA)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
    add_compile_definitions(ASSAY_CUDA)
    set(other_gpus sm_80 compute_80) # the second is PTX, for any GPU that is not named
    if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
        list(APPEND other_gpus sm_100 sm_120)
    endif()
    set(ASSAY_OTHER_GPUS ${other_gpus} CACHE STRING "What to build for besides Hopper")
endif()

# Adds CUDA files to a target. HOPPER ones use instructions that only sm_90a has. PORTABLE ones get
# Hopper's code, and Ampere's for each of ASSAY_OTHER_GPUS.
function(assay_cuda_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PORTABLE;HOPPER")
    set(hopper -gencode=arch=compute_90a,code=sm_90a)
    set(portable ${hopper})
    foreach(gpu IN LISTS ASSAY_OTHER_GPUS)
        list(APPEND portable -gencode=arch=compute_80,code=${gpu})
    endforeach()
    if(ASSAY_EMULATE_SM86)
        set(portable -gencode=arch=compute_80,code=sm_90 -DASSAY_EMULATE_SM86)
    endif()
    target_sources(${target} PRIVATE ${arg_PORTABLE} ${arg_HOPPER})
    set_source_files_properties(${arg_PORTABLE} PROPERTIES COMPILE_OPTIONS "${portable}")
    set_source_files_properties(${arg_HOPPER} PROPERTIES COMPILE_OPTIONS "${hopper}")
    target_link_libraries(${target} PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
endfunction()
