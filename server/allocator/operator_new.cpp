// Replacements for the global `operator new` that call the new-handler and throw `std::bad_alloc`,
// as the standard requires. mimalloc's own `operator new` is compiled as C, and aborts on
// allocation failure.

#include <cstddef>
#include <new>

#include <mimalloc.h>

void* operator new(std::size_t size) {
  while (true) {
    if (void* memory = mi_malloc(size)) {
      return memory;
    }
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) {
      throw std::bad_alloc{};
    }
    handler();
  }
}

void* operator new[](std::size_t size) {
  return operator new(size);
}
