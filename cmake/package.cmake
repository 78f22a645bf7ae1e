# Installing the libraries and the manual, and packing an installation. Nothing that is installed
# names the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS assay assay_static assay_plugin EXPORT assay COMPONENT library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY impl/include/ harness/include/ TYPE INCLUDE)

# The targets depend on no other package, so their definitions are the whole configuration. Later
# releases keep every interface.
set(version_file ${PROJECT_BINARY_DIR}/package/assayConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion)
install(EXPORT assay NAMESPACE assay:: FILE assayConfig.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/assay COMPONENT library)
install(FILES ${version_file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/assay COMPONENT library)

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN ASSAY_SYSTEM_LIBRARIES " -l" system_libraries)
configure_file(cmake/assay.pc.in package/assay.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/assay.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
        COMPONENT library)

if(PROJECT_IS_TOP_LEVEL)
    install(FILES README.md LICENSE TYPE DOC)
    install(DIRECTORY docs TYPE DOC)
    install(DIRECTORY examples DESTINATION share/assay FILES_MATCHING
            PATTERN *.c PATTERN *.cu PATTERN *.py PATTERN __pycache__ EXCLUDE
            PATTERN CMakeLists.txt PATTERN build* EXCLUDE)

    set(CPACK_GENERATOR TGZ)
    set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_STRIP_FILES ON)
    set(CPACK_SOURCE_IGNORE_FILES /\\.git$ /\\.git/ ^${PROJECT_SOURCE_DIR}/build)
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
