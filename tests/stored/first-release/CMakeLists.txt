# The first release's headers, and programs and plug-ins written for them. None of them may change.
# These headers come before today's on the include path.
include_directories(BEFORE include)

file(GLOB plugins plugins/*.c)
foreach(file IN LISTS plugins)
    cmake_path(GET file STEM name)
    assay_module(first_${name} lib/tests ${file})
endforeach()

file(GLOB programs library/*.c)
foreach(file IN LISTS programs)
    cmake_path(GET file STEM name)
    add_executable(first_${name} ${file})
    target_link_libraries(first_${name} PRIVATE assay::assay m)
    add_test(NAME first_release.${name}.cpu COMMAND first_${name} cpu)
    assay_test(first_release.${name}.cuda first_${name} cuda)
endforeach()
