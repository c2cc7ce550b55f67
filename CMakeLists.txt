cmake_minimum_required(VERSION 3.25)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")  # -O3 takes far longer to build.
project(Hearsay VERSION 0.1.0 LANGUAGES C CXX)

option(HEARSAY_BUILD_SERVER "Build the server and the bot, which need Linux" ON)
option(HEARSAY_BUILD_WINDOW "Build hearsay-client, which needs SDL and Pango" ${PROJECT_IS_TOP_LEVEL})
option(HEARSAY_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)  # Optimise even if the enclosing project sets no build type.
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are no modules, and scanning disables unity builds.
# Parsing the standard headers dominates the compile time, so unity builds are the default.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "The number of sources in each unity batch")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
  # A fused multiply-add rounds differently, and a recording must replay on any machine.
  -ffp-contract=off)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
unset(enet_FOUND CACHE)  # The cached version would be stale after an upgrade.
pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)
# The transport reads and writes ENet's internal structures, which any release may change.
set(tested_enet_versions 1.3.17 1.3.18)
if(NOT enet_VERSION IN_LIST tested_enet_versions)
  list(JOIN tested_enet_versions " or " expected_versions)
  message(FATAL_ERROR "Found ENet ${enet_VERSION}, but Hearsay needs ENet ${expected_versions}, "
    "because its transport depends on ENet's internals. Install one of those, and add the "
    "directory of its libenet.pc to PKG_CONFIG_PATH.")
endif()
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc icu-i18n)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
if(HEARSAY_BUILD_SERVER OR HEARSAY_BUILD_WINDOW)
  find_package(CLI11 REQUIRED)
  pkg_check_modules(jsoncpp REQUIRED IMPORTED_TARGET jsoncpp)
endif()

# Adds the library hearsay_NAME from every source under DIRECTORY, except for main.cpp, interface.cpp
# and the sources of an earlier library. The remaining arguments go to target_link_libraries.
function(hearsay_library name directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(main|interface)\\.cpp$")
  list(TRANSFORM sources REPLACE "/\\./" "/")
  get_property(used_sources DIRECTORY PROPERTY library_sources)
  list(REMOVE_ITEM sources ${used_sources} "")
  set_property(DIRECTORY APPEND PROPERTY library_sources ${sources})
  add_library(hearsay_${name} STATIC ${sources})
  set_target_properties(hearsay_${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(hearsay_${name} ${ARGN})
endfunction()

# Exports and installs the shared library TARGET as Hearsay::NAME, with the header in ./include.
function(hearsay_publish target name)
  add_library(Hearsay::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
  install(TARGETS ${target} EXPORT Hearsay INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}
    LIBRARY COMPONENT dev ARCHIVE COMPONENT dev RUNTIME COMPONENT dev)
  install(DIRECTORY include/ TYPE INCLUDE COMPONENT dev)
endfunction()

add_subdirectory(shared)
add_subdirectory(protocol)
add_subdirectory(client)
if(WIN32)
  include(deploy/windows/targets.cmake)
endif()
if(HEARSAY_BUILD_SERVER)
  add_subdirectory(db)
  add_subdirectory(server)
endif()
include(deploy/cmake_package.cmake)

if(HEARSAY_BUILD_TESTS AND HEARSAY_BUILD_SERVER)
  enable_testing()
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL AND HEARSAY_BUILD_SERVER)
  include(deploy/packaging.cmake)
endif()
