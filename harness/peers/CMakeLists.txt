# Peers are modules, built where their library is found, so that the program links no GPL code.
function(assay_peer name)
    pkg_check_modules(${name} QUIET ${name})
    if(NOT ${name}_FOUND)
        message(STATUS "No ${name}: leaving out that peer")
        return()
    endif()
    add_library(peer_${name} MODULE ${name}.c peer.c)
    set_target_properties(peer_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/assay)
    target_compile_definitions(peer_${name} PRIVATE PEER_RELEASE="${${name}_VERSION}")
    target_include_directories(peer_${name} PRIVATE .. ../include)
    target_include_directories(peer_${name} SYSTEM PRIVATE ${${name}_INCLUDE_DIRS})
    target_link_libraries(peer_${name} PRIVATE ${${name}_LINK_LIBRARIES})
endfunction()

assay_peer(m4ri)
assay_peer(m4rie)
