# Installs the CMake package that exports Hearsay::server and Hearsay::client.

include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Hearsay)
install(EXPORT Hearsay FILE HearsayConfig.cmake NAMESPACE Hearsay:: DESTINATION ${package_directory}
  COMPONENT dev)

write_basic_package_version_file(${PROJECT_BINARY_DIR}/HearsayConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/HearsayConfigVersion.cmake DESTINATION ${package_directory}
  COMPONENT dev)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/examples DESTINATION share/hearsay COMPONENT dev)
install(FILES ${PROJECT_SOURCE_DIR}/protocol/wire.fbs DESTINATION share/hearsay COMPONENT dev)
