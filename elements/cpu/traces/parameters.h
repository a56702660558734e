// The keys that say which traces to replay, and how.
#pragma once

#include "kernel/parameters.h"

namespace secnvm {

inline Section trace_section;

inline const Text trace_files{
    trace_section, "trace.files", "",
    "A trace for each core, one path to a line. If there are none, the workload runs."};
inline const CountOrAuto trace_warmup{
    trace_section,
    "trace.warmup",
    "0",
    "1000000000000000",
    always<0>,
    "Loads, stores, flushes and fences of each trace before the measurement. With auto, none of a "
    "short trace, and of a long one at most half: until the machine is steady."};
inline const Size trace_page_size{
    trace_section,
    "trace.page_size",
    "4KiB",
    "4KiB",
    "1GiB",
    "The pages of a trace's virtual addresses, where page_size is auto or 0B. A power of two."};
inline const Text trace_stack{
    trace_section, "trace.stack", "",
    "The stack, for core.persistent_stack: FIRST-END in hexadecimal, as the trace has them."};
inline const Flag trace_share_pages{
    trace_section, "trace.share_pages", "true",
    "Whether the threads of one recording share their pages, within a core group."};
inline const Choice trace_foreign_lines{
    trace_section,
    "trace.foreign_lines",
    "refuse",
    "What to do where a traced program's own output is mixed into its trace.",
    {{"refuse", "Stop at the first such line."}, {"skip", "Leave them out, with a warning."}}};

}  // namespace secnvm
