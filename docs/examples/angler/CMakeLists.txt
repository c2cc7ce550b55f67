cmake_minimum_required(VERSION 3.25)
project(Angler LANGUAGES CXX)

if(HEARSAY_GIT)
  include(FetchContent)
  FetchContent_Declare(Hearsay GIT_REPOSITORY ${HEARSAY_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(Hearsay)
else()
  find_package(Hearsay 0.1 REQUIRED)
endif()

add_executable(angler main.cpp)
target_link_libraries(angler PRIVATE Hearsay::server)
