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

# It is looked up afresh each time, so that ISAL_ROOT can change in a folder that is built already.
set(ISAL_ROOT "" CACHE PATH "The prefix of another ISA-L than the system's")
function(assay_isal_peer)
    list(PREPEND CMAKE_PREFIX_PATH ${ISAL_ROOT})
    unset(isal_FOUND CACHE)
    pkg_check_modules(isal QUIET libisal)
    if(ISAL_ROOT AND NOT EXISTS ${ISAL_ROOT}/include/isa-l/erasure_code.h)
        message(FATAL_ERROR "ISAL_ROOT is ${ISAL_ROOT}, which has no include/isa-l/erasure_code.h")
    elseif(NOT isal_FOUND)
        message(STATUS "No ISA-L: leaving out that peer")
        return()
    endif()
    find_library(isal_library isal HINTS ${isal_LIBRARY_DIRS} NO_CACHE REQUIRED)
    # From 2.31 on, ec_init_tables may make tables for GFNI, which the AVX2 calls cannot read.
    set(plain_tables ec_init_tables)
    if(isal_VERSION VERSION_GREATER_EQUAL 2.31)
        set(plain_tables ec_init_tables_base)
    endif()
    assay_peer(isa-l isa_l.c)
    target_compile_definitions(module_isa-l PRIVATE
        PEER_RELEASE="${isal_VERSION}" PLAIN_TABLES=${plain_tables})
    target_include_directories(module_isa-l SYSTEM PRIVATE ${isal_INCLUDE_DIRS})
    target_link_libraries(module_isa-l PRIVATE ${isal_library})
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
assay_isal_peer()
assay_cuda_peer(cusolver 12.8) # the first with the batched solver
assay_cuda_peer(cublas 12.5)

set(CUSOLVER_ROOT "" CACHE PATH "The prefix of another cuSOLVER than the toolkit's")
if(CUSOLVER_ROOT AND TARGET module_cusolver)
    if(NOT EXISTS ${CUSOLVER_ROOT}/include/cusolverDn.h)
        message(FATAL_ERROR "CUSOLVER_ROOT is ${CUSOLVER_ROOT}, which has no include/cusolverDn.h")
    endif()
    target_include_directories(module_cusolver BEFORE PRIVATE ${CUSOLVER_ROOT}/include)
    set_target_properties(module_cusolver PROPERTIES INSTALL_RPATH ${CUSOLVER_ROOT}/lib)
endif()
