// Since version 2.1.2, mimalloc maps a writable arena of 1 GiB on the first allocation. RLIMIT_DATA
// counts all of that arena as used, so a memory limit would allow 1 GiB too much or appear to be
// exhausted. This file makes mimalloc commit the arena on demand instead.

#include <mimalloc.h>

#if MI_MALLOC_VERSION >= 212
namespace {

// Makes mimalloc commit its arena on demand. Must run before any library's static constructors,
// because those constructors allocate.
void disable_eager_commit() {
  mi_option_set(mi_option_arena_eager_commit, 0);
}

[[gnu::used,
  gnu::section(".preinit_array")]] void (*allocator_initializer)() = disable_eager_commit;

}  // namespace
#endif
