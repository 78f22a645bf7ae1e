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

# Older toolkits lack the batched solver. Only the headers are needed here.
if(ASSAY_HAS_CUDA AND TARGET CUDA::cusolver AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    add_library(peer_cusolver MODULE)
    assay_cuda_sources(peer_cusolver PORTABLE cusolver.cu)
    set_target_properties(peer_cusolver PROPERTIES PREFIX "" OUTPUT_NAME cusolver
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/assay
                          BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
    target_include_directories(peer_cusolver PRIVATE .. ../include)
    target_link_libraries(peer_cusolver PRIVATE ${CMAKE_DL_LIBS})
endif()
