# A project that builds plug-ins against an installed assay.
cmake_minimum_required(VERSION 3.22)
project(assay_plugin_examples C)

find_package(assay 0.1 REQUIRED)
set(CMAKE_SHARED_MODULE_PREFIX "")

foreach(plugin row_xor sum cholesky)
    add_library(${plugin} MODULE ${plugin}.c)
    target_link_libraries(${plugin} PRIVATE assay::plugin m)
endforeach()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "GPUs to build for; later ones run the PTX")
    enable_language(CUDA)
    add_library(shift_add MODULE shift_add.cu)
    target_compile_options(shift_add PRIVATE -std=c++20)
    target_link_libraries(shift_add PRIVATE assay::plugin)
endif()
