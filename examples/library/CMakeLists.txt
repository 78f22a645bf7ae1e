# A project that uses the library: an installed one, or with -DASSAY_URL=... one from git.
cmake_minimum_required(VERSION 3.22)
project(assay_library_examples C)

set(ASSAY_URL "" CACHE STRING "assay's git repository")
set(ASSAY_TAG main CACHE STRING "The branch, tag or commit to fetch")
set(ASSAY_LIBRARY assay::assay CACHE STRING "assay::assay, which is shared, or assay::static")

if(ASSAY_URL)
    include(FetchContent)
    FetchContent_Declare(assay GIT_REPOSITORY ${ASSAY_URL} GIT_TAG ${ASSAY_TAG})
    FetchContent_MakeAvailable(assay)
else()
    find_package(assay 0.1 REQUIRED)
endif()

enable_testing()
foreach(example gf2 gf256 tridiag det lyra2)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE ${ASSAY_LIBRARY} m)
    add_test(NAME ${example} COMMAND ${example})
endforeach()
