#include "kernel/huge_pages.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace secnvm {
namespace {

size_t in_whole_pages(size_t bytes) {
  return (bytes + huge_page_bytes - 1) & ~(huge_page_bytes - 1);
}

}  // namespace

void* allocate_large(size_t bytes) {
  if (bytes < huge_page_bytes) return operator new (bytes, std::align_val_t{computer_line_bytes});

  // A mapping need not start on a huge page, so take one page more and give back both ends.
  const size_t size = in_whole_pages(bytes);
  void* mapping = mmap(nullptr, size + huge_page_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<uintptr_t>(mapping);
  const size_t before = in_whole_pages(address) - address;
  char* memory = static_cast<char*>(mapping) + before;
  if (before > 0) munmap(mapping, before);
  munmap(memory + size, huge_page_bytes - before);
#ifdef MADV_HUGEPAGE
  madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

void free_large(void* memory, size_t bytes) {
  if (bytes < huge_page_bytes)
    return operator delete (memory, std::align_val_t{computer_line_bytes});
  munmap(memory, in_whole_pages(bytes));
}

}  // namespace secnvm
