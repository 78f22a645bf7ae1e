find_path(FLINT_INCLUDE_DIR flint/flint.h REQUIRED)
find_library(FLINT_LIBRARY flint REQUIRED)

add_library(reference STATIC eliminate.c expansion.c flint.c freivalds.c matrix.c)
target_include_directories(reference INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(reference SYSTEM PRIVATE ${FLINT_INCLUDE_DIR})
target_link_libraries(reference PRIVATE ${FLINT_LIBRARY} OpenMP::OpenMP_C)
