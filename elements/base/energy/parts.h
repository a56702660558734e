// Where the energy of the controllers and their memories goes (docs/studies.md).
//
// Whoever does a piece of work adds its femtojoules to a part. What is drawn all the time is
// reported once, in microwatts, since only the whole machine knows how long the run was.
//
// - read, write: each 64 bytes of the device. activate: each row that it opens.
// - refresh, standby: each rank, all the time. A DDR4 rank draws more while a row is open.
// - aes: a call for each 16 bytes of a pad. XTS has one more for its tweak, and a memoized pad one
//   for a counter that is not in the table.
// - hash: each 64 bytes of a MAC, and of a counter block or node that is verified or updated; each
//   level of a small tree; a partial update's MAC; and carry-less products.
// - arrays: a metadata cache's lookups, fills, changes and write-backs; each block into and out of
//   the queue and the combining buffer; each lookup in a memoization table.
// - leakage: those arrays, and a tree protocol's volatile state, all the time.
//
// Left out are tags and searches, a recovery aid's state on chip, the leakage of logic, the bus,
// spare pins, power-down and recovery.
#pragma once

#include "kernel/section.h"

namespace secnvm::energy {

inline Section section;

// Declares energy.PART_fj, which it returns, and energy.PART_nj.
inline Statistic declare_dynamic(const std::string& part, const std::string& help) {
  const Statistic counter = section.sum("energy." + part + "_fj", "fJ", help);
  section.ratio("energy." + part + "_nj", "nJ", help, counter, std::nullopt, 1e-6);
  return counter;
}

inline const Statistic reading = declare_dynamic("read", "The device's reads of open rows.");
inline const Statistic writing = declare_dynamic("write", "The device's writes.");
inline const Statistic activating =
    declare_dynamic("activate", "The device's opening of rows, and their closing.");
inline const Statistic aes = declare_dynamic("aes", "Calls of AES, for data, MACs and signatures.");
inline const Statistic hashing =
    declare_dynamic("hash", "Hashes, MACs and carry-less products, without their AES.");
inline const Statistic arrays = declare_dynamic(
    "arrays", "Accesses to the metadata caches, the queue, the combining buffer and memo tables.");

inline const Statistic open_rows = section.sum(
    "energy.open_rows_fj", "fJ", "Of energy.standby_nj, what DDR4 draws more while a row is open.");
inline const Statistic standby_power =
    section.constant("energy.standby_uw", "uW", "What the idle devices draw, without refresh.");
inline const Statistic refresh_power =
    section.constant("energy.refresh_uw", "uW", "What refresh draws on average.");
inline const Statistic leakage_power =
    section.constant("energy.leakage_uw", "uW", "What the controllers' arrays leak.");
inline const Statistic unknown_devices =
    section.constant("energy.unknown_devices", "channels",
                     "Stock memories, whose energy is unknown. With any, the totals are 0.");

inline const bool derived_declared = [] {
  const auto over_the_run = [](Statistic power) {
    return Formula::Term{{spec_of(power).name, "time_ps"}, 1e9};
  };
  const auto sum_of = [](std::initializer_list<const char*> parts) {
    Formula sum{{}, "", spec_of(unknown_devices).name};
    for (const std::string part : parts) sum.terms.push_back({{"energy." + part + "_nj"}});
    return sum;
  };
  section.formula("energy.standby_nj", "nJ", "The devices' background, over time_ns.",
                  {{over_the_run(standby_power), {{spec_of(open_rows).name}, 1e6}}});
  section.formula("energy.refresh_nj", "nJ", "The devices' refresh, over time_ns.",
                  {{over_the_run(refresh_power)}});
  section.formula("energy.leakage_nj", "nJ", "The leakage of the arrays, over time_ns.",
                  {{over_the_run(leakage_power)}});
  section.formula("energy.device_nj", "nJ",
                  "The devices' reads, writes, activations, refresh and standby.",
                  sum_of({"read", "write", "activate", "refresh", "standby"}));
  section.formula(
      "energy.total_nj", "nJ",
      "The devices, AES, hashes, arrays and leakage. Cores and their caches are not in.",
      sum_of({"device", "aes", "hash", "arrays", "leakage"}));
  section.formula("energy.delay_product_nj_s", "nJ s", "energy.total_nj times the run's seconds.",
                  {{{{"energy.total_nj", "time_ps"}, 1e12}}});
  return true;
}();

}  // namespace secnvm::energy
