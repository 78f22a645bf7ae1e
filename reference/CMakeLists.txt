find_path(FLINT_INCLUDE_DIR flint/flint.h REQUIRED)
find_library(FLINT_LIBRARY flint REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(OPENBLAS_LIBRARY openblas REQUIRED)
find_library(LAPACKE_LIBRARY lapacke REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(reference STATIC ${sources})
target_include_directories(reference INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(reference SYSTEM PRIVATE ${FLINT_INCLUDE_DIR})
# OpenBLAS comes first, so that its routines are called whichever LAPACK the system gives LAPACKE.
target_link_libraries(reference PRIVATE
    ${OPENBLAS_LIBRARY} ${LAPACKE_LIBRARY} ${FLINT_LIBRARY} ${GMP_LIBRARY} OpenMP::OpenMP_C m)
set_source_files_properties(sturm.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math) # to vectorise
