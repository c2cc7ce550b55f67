hearsay_library(core core PUBLIC hearsay_protocol)
hearsay_library(c c PUBLIC hearsay_core)
target_include_directories(hearsay_c PUBLIC include)
add_library(hearsay_client SHARED c/interface.cpp)
target_link_libraries(hearsay_client PRIVATE hearsay_c Threads::Threads)
set_target_properties(hearsay_client PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
hearsay_publish(hearsay_client client)

if(PROJECT_IS_TOP_LEVEL)
  add_executable(hearsay-terminal ../docs/examples/terminal/terminal.c)
  target_link_libraries(hearsay-terminal PRIVATE Hearsay::client Threads::Threads)
  if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
    # The shared library needs the sanitizers' C++ runtime.
    set_target_properties(hearsay-terminal PROPERTIES LINKER_LANGUAGE CXX)
  endif()
endif()

if(HEARSAY_BUILD_SERVER)
  hearsay_library(play play PUBLIC hearsay_core PkgConfig::jsoncpp)
  hearsay_library(bot bot PUBLIC hearsay_play Threads::Threads)

  add_executable(hearsay-bot bot/main.cpp)
  target_link_libraries(hearsay-bot PRIVATE hearsay_bot CLI11::CLI11)
  install(TARGETS hearsay-bot COMPONENT server)
endif()

if(HEARSAY_BUILD_WINDOW)
  pkg_check_modules(window REQUIRED IMPORTED_TARGET sdl2 SDL2_image SDL2_mixer pangocairo)
  hearsay_library(sdl sdl PUBLIC hearsay_core PkgConfig::window PRIVATE PkgConfig::jsoncpp)

  add_executable(hearsay-client sdl/main.cpp)
  target_link_libraries(hearsay-client PRIVATE hearsay_sdl CLI11::CLI11)
  install(TARGETS hearsay-client COMPONENT client)
endif()
