find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)
pkg_check_modules(image_formats REQUIRED IMPORTED_TARGET stb libwebp)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)

hearsay_library(diagnostics diagnostics PUBLIC hearsay_shared PkgConfig::jsoncpp)
hearsay_library(script script PUBLIC hearsay_diagnostics hearsay_records)

add_library(hearsay_model INTERFACE)
target_link_libraries(hearsay_model INTERFACE hearsay_script)

# Each file in sim/entity_classes defines one entity class: door.cpp defines create_door_class().
file(GLOB factories CONFIGURE_DEPENDS
  RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/sim/entity_classes sim/entity_classes/*.cpp)
list(TRANSFORM factories REPLACE "(.+)\\.cpp$" "create_\\1_class")
list(JOIN factories ", " factory_names)
list(JOIN factories "(), " factory_declarations)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/entity_classes_generated.h CONTENT [[
#pragma once
#include <array>
namespace hearsay::sim {
struct EntityClass;
EntityClass ${factory_declarations}();
inline constexpr std::array entity_class_factories{${factory_names}};
}
]])
hearsay_library(sim sim PUBLIC hearsay_model)
target_include_directories(hearsay_sim SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
hearsay_library(text text PUBLIC hearsay_model PRIVATE PkgConfig::icu)

hearsay_library(content content
  PUBLIC hearsay_sim pugixml::pugixml
  PRIVATE hearsay_protocol tomlplusplus::tomlplusplus ${CSV_LIBRARY}
          PkgConfig::image_formats PkgConfig::sodium PkgConfig::zstd ZLIB::ZLIB)
hearsay_library(recording recording PUBLIC hearsay_sim PRIVATE hearsay_text)
target_include_directories(hearsay_recording SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
# dtl 1.20 has a mistake in a function that we never call, and Clang 19 checks even those.
set_source_files_properties(recording/transcript/transcript_diff.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20>")
hearsay_library(session session
  PUBLIC hearsay_db hearsay_protocol hearsay_sim
  PRIVATE hearsay_text PkgConfig::sodium)

hearsay_library(runtime runtime
  PUBLIC hearsay_content hearsay_recording hearsay_session PkgConfig::jsoncpp spdlog::spdlog
  PRIVATE Boost::headers PkgConfig::prometheus PkgConfig::systemd Threads::Threads)

hearsay_library(playtest playtest
  PUBLIC hearsay_play hearsay_runtime hearsay_text PRIVATE PkgConfig::sodium Threads::Threads)
hearsay_library(app app
  PUBLIC hearsay_playtest
  PRIVATE CLI11::CLI11 PkgConfig::sodium Threads::Threads)

add_executable(hearsay app/main.cpp)
target_link_libraries(hearsay PRIVATE hearsay_app)
install(TARGETS hearsay COMPONENT server)

# All of the command again, for a game's own server.
file(GLOB game_sources CONFIGURE_DEPENDS game/*.cpp)
add_library(hearsay_server SHARED ${game_sources})
target_link_libraries(hearsay_server PRIVATE hearsay_app)
target_compile_features(hearsay_server INTERFACE cxx_std_17)
target_compile_options(hearsay_server INTERFACE -ffp-contract=off)
hearsay_publish(hearsay_server server)

# A large world loads in about half the time with this allocator. The sanitizers bring their own.
# It takes over only if the program itself is linked with it.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  set(allocator -Wl,--push-state,--no-as-needed,${MIMALLOC_LIBRARY},--pop-state)
  target_link_libraries(hearsay_app PUBLIC ${allocator})
  target_link_libraries(hearsay_server INTERFACE ${allocator})
  foreach(program hearsay hearsay_server)
    target_sources(${program} PRIVATE allocator/operator_new.cpp)
  endforeach()

  # Only an executable can contain this file, so a game's program compiles its own copy.
  target_sources(hearsay PRIVATE allocator/options.cpp)
  set(is_executable $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  target_sources(hearsay_server INTERFACE
    $<BUILD_INTERFACE:$<${is_executable}:${CMAKE_CURRENT_SOURCE_DIR}/allocator/options.cpp>>
    $<INSTALL_INTERFACE:$<${is_executable}:$<INSTALL_PREFIX>/share/hearsay/allocator/options.cpp>>)
  install(FILES allocator/options.cpp DESTINATION share/hearsay/allocator COMPONENT dev)
endif()

# The program finds its worlds beside itself, in the build folder as in any prefix.
install(DIRECTORY worlds DESTINATION share/hearsay COMPONENT server)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/hearsay)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/worlds ${PROJECT_BINARY_DIR}/share/hearsay/worlds
  SYMBOLIC)
