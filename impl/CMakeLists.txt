# A file whose name ends with a set of instructions is compiled for it, and is called only after a
# look at the CPU.
set(fused -mfma -ffp-contract=fast) # in ISO C, GCC would not fuse a product with a sum
set(avx2_options -mavx2 ${fused})
set(avx512_options -mavx512dq ${fused})
set(gfni_options -mgfni -mavx512vbmi -mavx512vl)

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

# The harness links this as it is, and cmake/libraries.cmake makes users' libraries from it.
add_library(assay_impl STATIC ${sources})
target_include_directories(assay_impl PUBLIC include PRIVATE .)
target_compile_definitions(assay_impl PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(assay_impl PRIVATE OpenMP::OpenMP_C m)

# The static library's symbols can be made local only in machine code.
target_compile_options(assay_impl PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-lto>)
set_target_properties(assay_impl PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)

# Nothing reads the floating-point flags, and keeping them exact would stop the pivots' loop from vectorising.
set_source_files_properties(tridiag/cpu_count.c tridiag/cpu_find.c tridiag/cpu_pack.c PROPERTIES
    COMPILE_OPTIONS "-fno-trapping-math;-ffp-contract=fast")
# Double-double arithmetic depends on each rounding.
set_source_files_properties(tridiag/cpu_vectors.c PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-ffp-contract=off")

if(ASSAY_HAS_CUDA)
    file(GLOB portable CONFIGURE_DEPENDS */*.cu)
    list(FILTER portable EXCLUDE REGEX /cuda_wgmma.cu$)
    assay_cuda_sources(assay_impl PORTABLE ${portable} HOPPER field/cuda_wgmma.cu)
endif()
