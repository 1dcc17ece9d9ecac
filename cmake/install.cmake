# What `cmake --install` gives C programmers. Nothing in it holds the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Later releases only add to the interface, so the soname stays.
set_target_properties(truewarp PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(truewarp_static PROPERTIES EXPORT_NAME static)
install(TARGETS truewarp truewarp_static EXPORT truewarp
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/truewarp.h TYPE INCLUDE)
foreach(command truewarp_command truewarp-mpi)
  if(TARGET ${command})
    install(TARGETS ${command})
  endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/truewarp)
install(EXPORT truewarp NAMESPACE truewarp:: FILE truewarpConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(truewarpConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/truewarpConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN system_libraries " " private_libraries)
configure_file(cmake/truewarp.pc.in truewarp.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/truewarp.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
