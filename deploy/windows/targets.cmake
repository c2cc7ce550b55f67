# Windows-only settings of the client targets.

enable_language(RC)

# An engine that loads "hearsay_client" adds the prefix "lib" on Linux, but not on Windows.
set_target_properties(hearsay_client PROPERTIES PREFIX "")

foreach(program hearsay-terminal hearsay-client)
  if(TARGET ${program})
    target_sources(${program} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/program.rc)
  endif()
endforeach()
