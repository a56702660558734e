// eADR: a battery holds the machine up until its caches are written back, so a store is durable
// once it is visible.
//
// A flush then takes its slot as an instruction and does nothing more, and core.persistency changes
// nothing. When power fails, a store that waits for its fill is kept, and one that has not started
// is lost. The caches are written back set by set; the controller finishes all that it has begun,
// and then writes back its dirty metadata. Intel's description covers only the caches.
#pragma once

#include "kernel/parameters.h"

namespace secnvm {

inline Section eadr_section;

inline const Flag eadr{eadr_section, "eadr", "false",
                       "The cores' caches are in the persistence domain: flushes do nothing, and "
                       "a power failure drains every dirty line through the controller."};
inline const Flag eadr_metadata{
    eadr_section, "eadr_metadata", "true",
    "With eadr, the drain ends by writing back the controller's dirty counters, MACs and nodes."};

inline const bool eadr_marked = timing_only(eadr_metadata);

inline bool battery_covers_metadata(const Settings& settings) {
  return eadr(settings) && eadr_metadata(settings);
}

}  // namespace secnvm
