// What PCM's operations cost. The defaults are NVMain's with its PCM_ISSCC_2012_4GB.config, under
// the names in brackets (docs/studies.md), whatever the machine's row size. Standby is NVMain's
// default Eactstdby at that file's 400 MHz, since NVMain does not read the file's Eleak.
#pragma once

#include "energy/parts.h"
#include "kernel/machine.h"
#include "nvm/parameters.h"

namespace secnvm::nvm {

inline const Energy read_energy{section,   "nvm.read_energy",
                                "1.616pJ", "0fJ",
                                "1uJ",     "Reading 64 bytes from the row buffer (Eopenrd)."};
inline const Energy write_energy{
    section,
    "nvm.write_energy",
    "41.598283nJ",
    "0fJ",
    "1uJ",
    "Writing 64 bytes into the array (Ewr, and Eset for half the bits and Ereset for half)."};
inline const Energy activate_energy{section,  "nvm.activate_energy",
                                    "81.2pJ", "0fJ",
                                    "1uJ",    "Reading a row of the array into its buffer (Erd)."};
inline const Power rank_standby{
    section,    "nvm.standby_power",
    "36.036mW", "0uW",
    "100W",     "What each rank draws all the time (Eactstdby, times the clock)."};

struct PcmEnergy {
  explicit PcmEnergy(const Settings& settings)
      : read(read_energy(settings) * (AddressMap(settings).block_bytes() / 64)),
        write(write_energy(settings) * (AddressMap(settings).block_bytes() / 64)),
        activate(activate_energy(settings)),
        standby(rank_standby(settings) * ranks(settings)) {}

  // Femtojoules for a block or a row, and the channel's microwatts.
  uint64_t read, write, activate, standby;
};

}  // namespace secnvm::nvm
