# What other projects link: assay::assay, assay::static and assay::plugin.
#
# Both libraries are made from one object, in which all of impl/ and the CUDA runtime are joined and
# every symbol but ours is local. So nothing in them clashes with a user's own names or own CUDA
# runtime, and linking them takes no toolkit.

set(ASSAY_SYSTEM_LIBRARIES ${OpenMP_C_LIB_NAMES} m)
set(cuda_runtime "")
if(ASSAY_HAS_CUDA)
    set(cuda_runtime $<TARGET_FILE:CUDA::cudart_static>)
    list(APPEND ASSAY_SYSTEM_LIBRARIES stdc++ dl rt)
endif()

# COMDAT groups are dissolved. A later link could otherwise drop one of ours for a user's of the
# same name, and leave our local references to it dangling.
set(joined ${PROJECT_BINARY_DIR}/assay.o)
add_custom_command(OUTPUT ${joined}
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,--force-group-allocation -o ${joined}
            $<TARGET_OBJECTS:assay_impl> ${cuda_runtime}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=assay_* ${joined}
    DEPENDS assay_impl COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(assay_joined DEPENDS ${joined}) # so that make runs the command once, not twice

add_library(assay SHARED ${joined})
add_library(assay_static STATIC ${joined})
foreach(library assay assay_static)
    add_dependencies(${library} assay_joined)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME assay LINKER_LANGUAGE C)
    target_include_directories(${library} INTERFACE
                               $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/impl/include>)
    target_link_libraries(${library} PRIVATE ${ASSAY_SYSTEM_LIBRARIES})
endforeach()
set_target_properties(assay PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                       INSTALL_RPATH "")
target_link_options(assay PRIVATE LINKER:--no-undefined)

# A plug-in links nothing, but may want the statuses in context.h.
add_library(assay_plugin INTERFACE)
target_include_directories(assay_plugin INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/impl/include>)

set_target_properties(assay_static PROPERTIES EXPORT_NAME static)
set_target_properties(assay_plugin PROPERTIES EXPORT_NAME plugin)
add_library(assay::assay ALIAS assay)
add_library(assay::static ALIAS assay_static)
add_library(assay::plugin ALIAS assay_plugin)
