# The Debian packages hearsay-server, hearsay-dev and hearsay-client, which deploy/package builds.

set(debian_directory ${CMAKE_CURRENT_LIST_DIR}/debian)

# Installs FILE as DESTINATION in PACKAGE only. `cmake --install` skips it, because some
# destinations are outside the prefix.
function(hearsay_add_package_file package file destination)
  cmake_path(GET destination PARENT_PATH directory)
  cmake_path(GET destination FILENAME name)
  install(FILES ${file} DESTINATION ${directory} RENAME ${name} ${ARGN}
    COMPONENT ${package}_debian EXCLUDE_FROM_ALL)
endfunction()

set(packages server dev)
if(HEARSAY_BUILD_WINDOW)
  list(APPEND packages client)
endif()

set(CPACK_COMPONENTS_ALL "")
foreach(package IN LISTS packages)
  string(TOUPPER ${package} upper_name)
  list(APPEND CPACK_COMPONENTS_ALL ${package} ${package}_debian)
  set(CPACK_COMPONENT_${upper_name}_GROUP ${package})
  set(CPACK_COMPONENT_${upper_name}_DEBIAN_GROUP ${package})

  set(name hearsay-${package})
  hearsay_add_package_file(${package} LICENSE share/doc/${name}/copyright)
  hearsay_add_package_file(${package} CHANGELOG.md share/doc/${name}/CHANGELOG.md)
  hearsay_add_package_file(${package} ${debian_directory}/${name}.lintian
    share/lintian/overrides/${name})
endforeach()

hearsay_add_package_file(server deploy/hearsay.service /lib/systemd/system/hearsay.service)
hearsay_add_package_file(server deploy/server.toml /etc/hearsay/server.toml
  PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ)
install(DIRECTORY docs DESTINATION share/doc/hearsay-server
  COMPONENT server_debian EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME hearsay)
set(CPACK_PACKAGE_CONTACT "The Hearsay developers <developers@hearsay.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "")  # Each description begins with its own summary.
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_SERVER_DESCRIPTION [[
server for shared 2D worlds with talking characters
Hearsay hosts a world of Tiled maps, dialogue and quests for many players.
This package has the server, its systemd service, a headless player and the
sample worlds. The service listens on loopback until told otherwise.]])
set(CPACK_DEBIAN_SERVER_PACKAGE_SECTION net)
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS adduser)
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA
  ${debian_directory}/conffiles ${debian_directory}/preinst
  ${debian_directory}/postinst ${debian_directory}/prerm ${debian_directory}/postrm)

set(CPACK_DEBIAN_DEV_DESCRIPTION [[
libraries for a game's own Hearsay server or client
Hearsay hosts a world of Tiled maps, dialogue and quests for many players.
This package has the server as a C++ library, the client as a C library, their
headers, a CMake package and examples.]])
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "hearsay-server (= ${PROJECT_VERSION}), libmimalloc-dev")
set(CPACK_DEBIAN_DEV_PACKAGE_RECOMMENDS "cmake, g++, make")
set(CPACK_DEBIAN_DEV_PACKAGE_CONTROL_EXTRA ${debian_directory}/triggers)

set(CPACK_DEBIAN_CLIENT_DESCRIPTION [[
client for playing in Hearsay worlds
Hearsay hosts a world of Tiled maps, dialogue and quests for many players.
This package has the graphical client, which fetches a world from its server.]])
set(CPACK_DEBIAN_CLIENT_PACKAGE_SECTION games)
set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS
  "fonts-dejavu-core, fonts-noto-color-emoji, fonts-vlgothic")

include(CPack)
