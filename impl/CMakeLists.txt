add_library(assay STATIC
    core/call.c core/context.c core/method.c core/workspace.c
    field/answers.c field/checked.c field/echelon.c field/methods.c field/strassen.c
    field/cpu_move.c field/cpu_multiply.c field/cpu_strip.c field/cpu_tables.c
    gf2/gf2.c gf256/gf256.c gf256/polynomial.c
    tridiag/cpu_find.c tridiag/cpu_pack.c tridiag/tridiag.c)
add_library(assay::assay ALIAS assay)
target_include_directories(assay PUBLIC include PRIVATE .)
target_compile_definitions(assay PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(assay PRIVATE OpenMP::OpenMP_C m)

# Nothing reads the floating-point flags, and keeping them exact would stop the pivots' loop from vectorising.
set_source_files_properties(tridiag/cpu_find.c tridiag/cpu_pack.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

# Only these files get vector instructions, and they are called only after a look at the CPU.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_sources(assay PRIVATE field/cpu_gfni.c gf256/cpu_avx2.c)
    set_source_files_properties(field/cpu_gfni.c PROPERTIES COMPILE_OPTIONS "-mgfni;-mavx512vbmi")
    set_source_files_properties(gf256/cpu_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

if(ASSAY_HAS_CUDA)
    assay_cuda_sources(assay
        PORTABLE core/device_cuda.cu field/cuda_baseline.cu field/cuda_mma.cu field/cuda_move.cu
                 field/cuda_on_chip.cu field/cuda_pack.cu field/cuda_strip.cu
                 gf256/cuda_baseline.cu gf256/planes.cu
                 tridiag/cuda_baseline.cu tridiag/cuda_pack.cu tridiag/cuda_sturm.cu
        HOPPER field/cuda_wgmma.cu)
else()
    target_sources(assay PRIVATE core/device_none.c)
endif()
