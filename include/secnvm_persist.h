/* Flush and fence for a C or C++ program that Ariel follows under Pin. Ariel's tool decodes no clwb
 * or sfence: it replaces the two functions named ariel_* below. Without Pin the program runs as
 * usual. For Linux on x86-64; do not strip the program. experiments/ariel_pin.py has the limits.
 * `secnvm record` sees these flushes and fences too, and the marks of a region. */
#ifndef SECNVM_PERSIST_H
#define SECNVM_PERSIST_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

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

/* Ariel's tool drops the accesses of a thread that has no core, and writes its flushes and fences
 * beyond the tunnel's end. So such a program is stopped. Without Ariel the cores are 0. */
__attribute__((weak)) unsigned long secnvm_ariel_cores;
__attribute__((weak)) unsigned long secnvm_threads_seen;
__attribute__((weak)) __thread int secnvm_thread_was_seen;
__attribute__((weak)) void secnvm_count_threads(void) {
  /* Threads that never flush show only while they live: this folder has a link for each, and 2. */
  struct stat tasks;
  const int too_many_alive =
      stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > secnvm_ariel_cores + 2;
  const unsigned long seen =
      __atomic_add_fetch(&secnvm_threads_seen, !secnvm_thread_was_seen, __ATOMIC_RELAXED);
  secnvm_thread_was_seen = 1;
  if (!too_many_alive && seen <= secnvm_ariel_cores) return;
  fprintf(stderr,
          "secnvm: the program is stopped, since it has more threads than Ariel's cores = %lu; "
          "give a core for every thread that it ever starts, the first included\n",
          secnvm_ariel_cores);
  _Exit(2);
}
/* NOLINTEND(misc-definitions-in-headers) */

__attribute__((constructor)) static void secnvm_limit_threads(void) {
  const char* cores = getenv("SECNVM_ARIEL_CORES");
  if (cores && (secnvm_ariel_cores = strtoul(cores, NULL, 10)) > 0) secnvm_count_threads();
}
__attribute__((destructor)) static void secnvm_count_last_threads(void) {
  if (secnvm_ariel_cores > 0) secnvm_count_threads();
}
static inline void secnvm_require_a_core(void) {
  if (secnvm_ariel_cores > 0 && !secnvm_thread_was_seen) secnvm_count_threads();
}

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
  secnvm_require_a_core();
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
static inline void secnvm_fence(void) {
  secnvm_require_a_core();
  ariel_fence();
}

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
