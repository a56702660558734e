// Stand-ins for PLP's SPEC CPU2006 programs: store streams made from the rows of its Table V.
// The rows are inputs here, so a run that gives them back confirms nothing about the programs.
#include <cmath>

#include "workloads/synthetic/store_stream.h"

namespace secnvm {
namespace {

// For each thousand instructions.
struct Row {
  const char* program;
  double stores;
  double write_backs;
  double heap_stores;
  double lines_in_epochs;
};

constexpr std::array<Row, 15> table_v = {{
    {"astar", 83.48, 0.35, 13.21, 1.97},
    {"bwaves", 100.27, 8.70, 61.60, 26.47},
    {"cactusadm", 114.59, 1.55, 12.35, 5.68},
    {"gamess", 100.72, 0, 51.38, 30.433},
    {"gcc", 126.73, 1.46, 67.38, 36.64},
    {"gobmk", 125.16, 0.17, 34.41, 14.63},
    {"gromacs", 105.73, 0.04, 9.66, 2.69},
    {"h264ref", 101.17, 0, 48.80, 10.45},
    {"leslie3d", 108.79, 7.78, 58.47, 17.58},
    {"milc", 40.18, 2, 13.65, 4.10},
    {"namd", 133.10, 0.18, 19.66, 2.07},
    {"povray", 150.72, 0, 39.23, 11.22},
    {"sphinx3", 184.29, 0.10, 4.87, 1.04},
    {"tonto", 141.84, 0, 34.45, 16.60},
    {"zeusmp", 175.87, 1.92, 19.87, 4.66},
}};

std::string name_of(const Row& row) { return std::string("standin-") + row.program; }

StoreProfile profile_of_row(const Settings& settings) {
  const Row& row = *std::find_if(table_v.begin(), table_v.end(), [&](const Row& each) {
    return name_of(each) == workload(settings);
  });
  const auto exact = [](double value) {
    return Fraction{static_cast<uint64_t>(std::llround(value * Fraction::whole))};
  };
  // An epoch of 32 stores has its first line, and one more for each of the 31 others that moves.
  const double moves = (32 * row.lines_in_epochs / row.heap_stores - 1) / 31;
  return {exact(row.heap_stores), exact(row.stores - row.heap_stores), exact(1 - moves),
          exact(row.write_backs / (row.heap_stores * moves))};
}

const bool registered = std::all_of(table_v.begin(), table_v.end(), [](const Row& row) {
  return workload.add<WorkloadOf<StoreStream, profile_of_row>>(
      name_of(row), "Not the program: synthetic stores, by its row of PLP's Table V.");
});

}  // namespace
}  // namespace secnvm
