find_package(SQLiteCpp REQUIRED)

hearsay_library(records records PUBLIC hearsay_shared)
hearsay_library(db . PUBLIC hearsay_records PRIVATE SQLiteCpp PkgConfig::icu Threads::Threads)
