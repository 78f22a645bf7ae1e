# Peers are modules, built where their library is found, so that the program links no GPL code.
function(assay_peer name)
    assay_module(${name} lib/assay ${ARGN})
    target_include_directories(module_${name} PRIVATE ..)
    install(TARGETS module_${name} DESTINATION lib/assay)
endfunction()

# NAME.c, for a library that pkg-config knows by that name.
function(assay_host_peer name)
    pkg_check_modules(${name} QUIET ${name})
    if(NOT ${name}_FOUND)
        message(STATUS "No ${name}: leaving out that peer")
        return()
    endif()
    assay_peer(${name} ${name}.c peer.c)
    target_compile_definitions(module_${name} PRIVATE PEER_RELEASE="${${name}_VERSION}")
    target_include_directories(module_${name} SYSTEM PRIVATE ${${name}_INCLUDE_DIRS})
    target_link_libraries(module_${name} PRIVATE ${${name}_LINK_LIBRARIES})
endfunction()

# NAME.cu, for a library in a toolkit of at least the given version. The module opens the library
# when it runs, so only the headers are needed here.
function(assay_cuda_peer name version)
    if(ASSAY_HAS_CUDA AND TARGET CUDA::${name} AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL version)
        assay_peer(${name} ${name}.cu)
        set_target_properties(module_${name} PROPERTIES INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
        target_link_libraries(module_${name} PRIVATE ${CMAKE_DL_LIBS})
    endif()
endfunction()

assay_host_peer(m4ri)
assay_host_peer(m4rie)
assay_cuda_peer(cusolver 12.8) # the first with the batched solver
assay_cuda_peer(cublas 12.5)
