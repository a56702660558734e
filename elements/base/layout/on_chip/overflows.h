// The limits on rewriting after a counter overflow, which pages and tree nodes have in common.
#pragma once

#include "layout/on_chip/section.h"

namespace secnvm {

inline const Count max_overflows{
    on_chip_section,
    "engine.max_overflows",
    "1",
    "1",
    "8",
    "Counter overflows in flight, of pages and tree nodes together. Each has a status register."};
inline const Count reencryption_window{on_chip_section,
                                       "engine.reencryption_window",
                                       "16",
                                       "1",
                                       "256",
                                       "Blocks that one overflow is rewriting at once."};

inline const Flag window_covers_queue{
    on_chip_section, "engine.window_covers_queue", "false",
    "A block counts in engine.reencryption_window until the device has written it, as in RMCC, and "
    "not just until it is committed."};

}  // namespace secnvm
