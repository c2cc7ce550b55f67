find_package(GTest REQUIRED)
find_package(SQLiteCpp REQUIRED)
include(GoogleTest)

hearsay_library(harness harness PUBLIC hearsay_app hearsay_bot PkgConfig::enet PRIVATE SQLiteCpp)
target_compile_definitions(hearsay_harness PRIVATE
  HEARSAY_SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}" HEARSAY_BUILD_DIRECTORY="${PROJECT_BINARY_DIR}")
add_dependencies(hearsay_harness hearsay hearsay-bot)

# Custom game servers: one that exercises the complete extension API, and the manual's example.
add_executable(hearsay-test-game game/test_game.cpp)
add_executable(hearsay-angler ../docs/examples/angler/main.cpp)
foreach(game hearsay-test-game hearsay-angler)
  target_link_libraries(${game} PRIVATE Hearsay::server)
  target_compile_options(${game} PRIVATE -O0)
endforeach()

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
if(NOT HEARSAY_BUILD_WINDOW)
  list(FILTER tests EXCLUDE REGEX /window/)
endif()
add_executable(hearsay-tests ${tests})
target_link_libraries(hearsay-tests PRIVATE hearsay_harness SQLiteCpp PkgConfig::sodium
  GTest::gmock_main)
target_link_libraries(hearsay-tests PRIVATE hearsay_c Hearsay::client)
add_dependencies(hearsay-tests hearsay-terminal hearsay-test-game hearsay-angler)
target_compile_options(hearsay-tests PRIVATE -O0)  # Only the code under test has to be fast.
if(HEARSAY_BUILD_WINDOW)
  pkg_check_modules(sdl_image REQUIRED IMPORTED_TARGET SDL2_image)
  target_compile_definitions(hearsay-tests PRIVATE HEARSAY_HAS_WINDOW)
  target_link_libraries(hearsay-tests PRIVATE hearsay_sdl PkgConfig::sdl_image)
  add_dependencies(hearsay-tests hearsay-client)
endif()
gtest_discover_tests(hearsay-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

file(GLOB town_tests CONFIGURE_DEPENDS ../server/worlds/town/tests/*)
list(FILTER town_tests INCLUDE REGEX "\\.(play|rec|testplan)$")
foreach(file IN LISTS town_tests)
  cmake_path(GET file FILENAME name)
  add_test(NAME SampleTown.${name} COMMAND hearsay test ${file})
endforeach()

add_test(NAME Package.ExternalGameBuildsAndRunsFromTheInstalledFiles
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/deploy/installed ${PROJECT_BINARY_DIR}
          -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS})
add_test(NAME Package.AnUntestedEnetVersionIsRejected
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/deploy/enet_version -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})

# tests/fuzz/run builds this with coverage, and runs it.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*_fuzz.cpp)
  add_executable(hearsay-fuzz fuzz/target.cpp harness/raw_peer.cpp ${fuzz_targets})
  target_compile_definitions(hearsay-fuzz PRIVATE
    HEARSAY_WORLDS_DIRECTORY="${PROJECT_SOURCE_DIR}/server/worlds")
  target_link_libraries(hearsay-fuzz PRIVATE
    hearsay_content hearsay_protocol hearsay_recording hearsay_session hearsay_text PkgConfig::enet
    -fsanitize=fuzzer)
endif()

file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(hearsay-bench ${benchmarks})
target_link_libraries(hearsay-bench PRIVATE hearsay_harness CLI11::CLI11 SQLiteCpp)
if(HEARSAY_BUILD_WINDOW)
  target_sources(hearsay-bench PRIVATE benchmarks/window/frame.cpp)
  target_compile_definitions(hearsay-bench PRIVATE HEARSAY_HAS_WINDOW)
  target_link_libraries(hearsay-bench PRIVATE hearsay_sdl)
endif()
