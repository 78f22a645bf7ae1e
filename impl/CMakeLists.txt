# A file whose name ends with a set of instructions is compiled for it, and is called only after a
# look at the CPU.
set(avx2_options -mavx2 -mfma)
set(avx512_options -mavx512dq -mfma)
set(gfni_options -mgfni -mavx512vbmi)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
foreach(instructions avx2 avx512 gfni)
    file(GLOB special */*_${instructions}.c)
    set_source_files_properties(${special} PROPERTIES COMPILE_OPTIONS "${${instructions}_options}")
    if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        list(REMOVE_ITEM sources ${special})
    endif()
endforeach()
if(ASSAY_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX /device_none.c$)
endif()

add_library(assay STATIC ${sources})
add_library(assay::assay ALIAS assay)
target_include_directories(assay PUBLIC include PRIVATE .)
target_compile_definitions(assay PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(assay PRIVATE OpenMP::OpenMP_C m)

# Nothing reads the floating-point flags, and keeping them exact would stop the pivots' loop from vectorising.
set_source_files_properties(tridiag/cpu_find.c tridiag/cpu_pack.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

if(ASSAY_HAS_CUDA)
    file(GLOB portable CONFIGURE_DEPENDS */*.cu)
    list(FILTER portable EXCLUDE REGEX /cuda_wgmma.cu$)
    assay_cuda_sources(assay PORTABLE ${portable} HOPPER field/cuda_wgmma.cu)
endif()
