// What is published about some SPEC CPU2006 programs.
#pragma once

#include <array>

namespace secnvm {

// A row of PLP's Table V, for each thousand instructions.
struct StoreRates {
  double stores;
  double write_backs;
  double heap_stores;
  double lines_in_epochs;
};

// For a program that Table V lacks, with the proportions of its last row, the average.
constexpr StoreRates like_the_average(double stores, double write_backs) {
  return {stores, write_backs, stores * 32.60 / 119.51, stores * 12.41 / 119.51};
}

// Last-level misses for each thousand instructions, by the size of that cache. From the data of
// Navarro-Torres et al., "Memory hierarchy characterization of SPEC CPU2006 and SPEC CPU2017 on the
// Intel Xeon Skylake-SP", PLOS ONE, 2019: figure_data/raw/XEON_SKL, at commit 903d6b6 of
// github.com/agusnt/Xeon-SP_Memory_Characterization_SPEC-CPU-2K6-2K17. Each is the mean over a
// program's inputs, without prefetchers unless it says so.
struct MissRates {
  static constexpr double small_mib = 7;
  static constexpr double large_mib = 19.25;

  double small;
  double large;
  double small_with_prefetchers;
};

struct SpecProgram {
  const char* name;
  // Where the least-squares line through the study's points of CPI against misses meets zero
  // misses. That leaves out its 3.5 MB column, which repeats the 1.75 MB one.
  double cycles_per_instruction;
  MissRates misses;
  StoreRates rates;
  // The share of loads that wait for the one before. It is the least that gives the study's CPI
  // with 7 MB, under `insecure` on the study's machine, as test_stand_ins.py describes that.
  double dependent_loads = 0;
};

inline constexpr std::array<SpecProgram, 17> spec_programs = {{
    {"astar", 0.96, {2.19, 0.28, 1.97}, {83.48, 0.35, 13.21, 1.97}},
    {"bwaves", 0.43, {14.38, 13.64, 0.17}, {100.27, 8.70, 61.60, 26.47}},
    {"cactusadm", 0.54, {2.94, 2.84, 1.41}, {114.59, 1.55, 12.35, 5.68}},
    // The one program whose IPC PLP gives (§VII).
    {"gamess", 1 / 2.45, {0, 0, 0}, {100.72, 0, 51.38, 30.433}},
    {"gcc", 0.62, {2.77, 1.35, 1.25}, {126.73, 1.46, 67.38, 36.64}},
    {"gobmk", 0.72, {0.64, 0.22, 0.38}, {125.16, 0.17, 34.41, 14.63}},
    {"gromacs", 0.46, {0.09, 0, 0.01}, {105.73, 0.04, 9.66, 2.69}},
    {"h264ref", 0.37, {0.04, 0.01, 0.01}, {101.17, 0, 48.80, 10.45}},
    {"leslie3d", 0.36, {14.09, 9.88, 1.20}, {108.79, 7.78, 58.47, 17.58}},
    // The study counts these two's stores, and the memory's writes for each of its reads.
    {"mcf", 0.85, {33.91, 27.69, 24.96}, like_the_average(96.8, 0.163 * 33.91), 0.37},
    {"omnetpp", 1.11, {11.67, 3.63, 11.81}, like_the_average(165.9, 0.385 * 11.67), 0.24},
    {"milc", 0.90, {23.04, 20.79, 12.09}, {40.18, 2, 13.65, 4.10}, 0.08},
    {"namd", 0.48, {0.05, 0.02, 0.02}, {133.10, 0.18, 19.66, 2.07}},
    {"povray", 0.41, {0, 0, 0}, {150.72, 0, 39.23, 11.22}},
    {"sphinx3", 0.52, {0.72, 0.01, 0.25}, {184.29, 0.10, 4.87, 1.04}},
    {"tonto", 0.44, {0.35, 0.03, 0.10}, {141.84, 0, 34.45, 16.60}},
    {"zeusmp", 0.41, {4.84, 4.60, 1.65}, {175.87, 1.92, 19.87, 4.66}},
}};

}  // namespace secnvm
