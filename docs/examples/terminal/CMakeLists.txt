cmake_minimum_required(VERSION 3.25)
project(Terminal LANGUAGES C)

find_package(Hearsay 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(terminal terminal.c)
target_link_libraries(terminal PRIVATE Hearsay::client Threads::Threads)
