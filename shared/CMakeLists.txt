hearsay_library(shared . PUBLIC fmt::fmt PRIVATE PkgConfig::xxhash PkgConfig::zstd)
target_include_directories(hearsay_shared PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(hearsay_shared SYSTEM PRIVATE ${icu_INCLUDE_DIRS})
target_compile_definitions(hearsay_shared PUBLIC HEARSAY_VERSION="${PROJECT_VERSION}")
