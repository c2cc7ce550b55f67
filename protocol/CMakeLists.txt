find_program(FLATC flatc REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/wire_generated.h
  COMMAND ${FLATC} --cpp --cpp-std c++17 --cpp-static-reflection --scoped-enums
          -o ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/wire.fbs
  DEPENDS wire.fbs)

hearsay_library(protocol .
  PUBLIC hearsay_shared PRIVATE PkgConfig::enet PkgConfig::sodium Threads::Threads)
target_sources(hearsay_protocol PRIVATE ${generated}/wire_generated.h)
target_include_directories(hearsay_protocol SYSTEM PUBLIC ${generated} ${FLATBUFFERS_INCLUDE_DIR})
