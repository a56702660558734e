/* Flush and fence for a C or C++ program that Ariel follows under Pin. Ariel's tool decodes no clwb
 * or sfence: it replaces the two functions named ariel_* below. Without Pin the program runs as
 * usual. For Linux on x86-64; do not strip the program. docs/ariel.md has the limits.
 * `secnvm record` sees these flushes and fences too, and the marks of a region. */
#ifndef SECNVM_PERSIST_H
#define SECNVM_PERSIST_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* No cache line is shorter. Define it as block_bytes to flush each line only once. */
#ifndef SECNVM_LINE_BYTES
#define SECNVM_LINE_BYTES 64
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Weak, so that every call stays a call, and any number of files can include this one. */
/* NOLINTBEGIN(misc-definitions-in-headers) */
__attribute__((weak)) int secnvm_flushed_high_address;
__attribute__((weak)) void ariel_flushline(void* address) {
  /* Under Ariel this body never runs. It stores once only, to stay out of a recording's counts. */
  if ((uintptr_t)address > UINT32_MAX &&
      !__atomic_load_n(&secnvm_flushed_high_address, __ATOMIC_RELAXED)) {
    __atomic_store_n(&secnvm_flushed_high_address, 1, __ATOMIC_RELAXED);
  }
  __asm__ volatile("clflush (%0)" : : "r"(address) : "memory");
}
__attribute__((weak)) void ariel_fence(void) { __asm__ volatile("sfence" : : : "memory"); }
/* NOLINTEND(misc-definitions-in-headers) */

/* Zeroed memory that Ariel can flush, or NULL. There is about 1 GiB of it in all. */
static inline void* secnvm_allocate(size_t bytes) {
  void* memory =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

/* Starts writing back every line that holds one of these bytes. */
static inline void secnvm_flush(const void* start, size_t bytes) {
  const uintptr_t end = (uintptr_t)start + bytes;
  uintptr_t line = (uintptr_t)start - (uintptr_t)start % SECNVM_LINE_BYTES;
  for (; bytes > 0 && line < end; line += SECNVM_LINE_BYTES) {
    ariel_flushline((void*)line);
    /* Ariel's tool keeps 32 bits of the address, and would quietly go on flushing other lines. */
    if (line > UINT32_MAX && !__atomic_load_n(&secnvm_flushed_high_address, __ATOMIC_RELAXED)) {
      fputs("secnvm_flush: Ariel cannot flush above 4 GiB; use secnvm_allocate\n", stderr);
      abort();
    }
  }
}

/* Waits until this thread's earlier flushes are durable. */
static inline void secnvm_fence(void) { ariel_fence(); }

/* `secnvm record --region` records every thread while any region is open. Each mark is a no-op. */
static inline void secnvm_begin_region(void) {
  __asm__ volatile("nopl 0x5ec0b001(%%rax)" : : : "memory");
}
static inline void secnvm_end_region(void) {
  __asm__ volatile("nopl 0x5ec0e001(%%rax)" : : : "memory");
}

#ifdef __cplusplus
}
#endif

#endif
