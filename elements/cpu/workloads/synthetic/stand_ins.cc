// Stand-ins for SPEC CPU2006 programs: store streams made from what is published about them.
// Those figures are inputs here, so a run that gives them back confirms nothing about the programs.
#include <cmath>

#include "workloads/synthetic/spec_programs.h"
#include "workloads/synthetic/store_stream.h"

namespace secnvm {
namespace {

std::string name_of(const SpecProgram& program) { return std::string("standin-") + program.name; }

Fraction exact(double value) {
  return {static_cast<uint64_t>(std::llround(value * Fraction::whole))};
}

// Accesses that are spread evenly over some data miss in proportion to the part that the cache
// lacks. So the miss rates at two sizes give both the accesses and the size of that data.
ColdData cold_data_of(const SpecProgram& program) {
  const MissRates& misses = program.misses;
  if (misses.small == 0) return {};
  const double per_mib =
      (misses.small - misses.large) / (MissRates::large_mib - MissRates::small_mib);
  const double accesses = misses.small + per_mib * MissRates::small_mib;
  return {static_cast<uint64_t>(accesses / per_mib * 1024 * 1024),
          exact(std::max(0.0, accesses - program.rates.write_backs)),
          exact(std::min(1.0, misses.small_with_prefetchers / misses.small)),
          exact(program.dependent_loads)};
}

StoreProfile profile_of_program(const Settings& settings) {
  const SpecProgram& program =
      *std::find_if(spec_programs.begin(), spec_programs.end(),
                    [&](const SpecProgram& each) { return name_of(each) == workload(settings); });
  const StoreRates& rates = program.rates;
  // An epoch of 32 stores has its first line, and one more for each of the 31 others that moves.
  const double moves = (32 * rates.lines_in_epochs / rates.heap_stores - 1) / 31;
  return {exact(rates.heap_stores), exact(rates.stores - rates.heap_stores),
          exact(1 - moves),         exact(rates.write_backs / (rates.heap_stores * moves)),
          cold_data_of(program),    exact(program.cycles_per_instruction)};
}

const bool registered =
    std::all_of(spec_programs.begin(), spec_programs.end(), [](const SpecProgram& program) {
      return workload.add<WorkloadOf<StoreStream, profile_of_program>>(
          name_of(program), "Not the program: its published speed, stores and misses.");
    });

}  // namespace
}  // namespace secnvm
