// What an array on chip costs, from its size. The defaults are CACTI 7's at 22 nm, whose energies
// follow the square root of the size (docs/studies.md). They come from its cache.cfg, changed to a
// RAM of 64 KiB, as the mean of a read and a write. From 4 KiB to 1 MiB, an access and the leakage
// both stay within 17% of CACTI's own figures.
#pragma once

#include <cmath>

#include "energy/parts.h"
#include "kernel/parameters.h"
#include "layout/on_chip/section.h"

namespace secnvm {

inline const Energy sram_access_energy{
    on_chip_section,
    "sram.access_energy",
    "30.07pJ",
    "0fJ",
    "100nJ",
    "Reading or writing 64 bytes of a 64 KiB array. It grows with the square root of the size."};
inline const Power sram_leakage{
    on_chip_section, "sram.leakage", "20.91mW",
    "0uW",           "10W",          "What each 64 KiB of the controller's arrays leak."};

struct Sram {
  Sram() = default;
  Sram(const Settings& settings, uint64_t bytes, uint64_t bytes_per_access) {
    const double size = static_cast<double>(bytes) / (64 * 1024);
    const double width = static_cast<double>(bytes_per_access) / 64;
    access =
        std::llround(static_cast<double>(sram_access_energy(settings)) * width * std::sqrt(size));
    leakage = std::llround(static_cast<double>(sram_leakage(settings)) * size);
  }

  uint64_t access = 0;   // For energy::arrays.
  uint64_t leakage = 0;  // For energy::leakage_power, once, when the run ends.
};

}  // namespace secnvm
