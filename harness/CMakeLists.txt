find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

# Everything but the commands, so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    device/*.c engine/*.c formats/*.c plan/*.c problems/*.c report/*.c results/*.c support/*.c
    tune/*.c)
if(ASSAY_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX gpu_none.c)
endif()
add_library(harness STATIC ${sources})
target_include_directories(harness PUBLIC . include PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(harness SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(harness PUBLIC
    assay_impl reference OpenMP::OpenMP_C PkgConfig::JANSSON PkgConfig::LIBZIP ZLIB::ZLIB
    ${CSV_LIBRARY} ${CMAKE_DL_LIBS} m)
if(ASSAY_HAS_CUDA)
    file(GLOB kernels CONFIGURE_DEPENDS device/*.cu)
    assay_cuda_sources(harness PORTABLE ${kernels})
endif()

# The commit is looked up at every build, and the header is rewritten only when it changes.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
list(JOIN ASSAY_SANITIZER_OPTIONS " " sanitizers)
set(c_flags "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}} ${OpenMP_C_FLAGS} ${sanitizers}")
if(ASSAY_HAS_CUDA)
    set(cuda_compiler "nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
    set(cuda_flags "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${type}}")
endif()
add_custom_target(build_facts
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
            -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_facts.h
            "-DC_COMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" "-DC_FLAGS=${c_flags}"
            "-DCUDA_COMPILER=${cuda_compiler}" "-DCUDA_FLAGS=${cuda_flags}"
            -P ${PROJECT_SOURCE_DIR}/cmake/build_facts.cmake
    BYPRODUCTS build_facts.h VERBATIM)
add_dependencies(harness build_facts)

file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
add_library(commands OBJECT ${commands}) # python/ links them too
target_link_libraries(commands PUBLIC harness)
add_executable(program)
set_target_properties(program PROPERTIES OUTPUT_NAME assay)
target_link_libraries(program PRIVATE commands)
install(TARGETS program DESTINATION bin)
install(PROGRAMS ../scripts/slurm-sweep.sh DESTINATION share/assay)

# The program finds its files in ../share/assay, both where it is built and where it is installed.
function(assay_share folder pattern)
    file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern})
    foreach(file IN LISTS files)
        cmake_path(GET file FILENAME name)
        configure_file(${file} ${PROJECT_BINARY_DIR}/share/assay/${folder}/${name} COPYONLY)
    endforeach()
    install(FILES ${files} DESTINATION share/assay/${folder})
endfunction()
assay_share(include/assay harness/include/assay/*.h) # for plug-ins that are given as source
assay_share(include/assay impl/include/assay/*.h)
assay_share(plot scripts/plot/*.gp)
assay_share(suites datasets/suites/*.suite)
assay_share(data datasets/examples/*)
assay_share(lyra2 datasets/lyra2/*)

add_subdirectory(peers)
add_subdirectory(sanitize)
add_subdirectory(selftest)
