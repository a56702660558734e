// What a commit is made of, whatever its addresses and values. A mechanism that seldom acts, such
// as an overflow, leaves commits of a rare shape.
#pragma once

#include <map>
#include <set>

#include "kernel/commit.h"

namespace secnvm {

// Numbers shapes from 0, in the order in which they are first seen.
class CommitShapes {
 public:
  uint32_t number_of(const Commit& commit) {
    Shape shape;
    auto& [blocks_by_kind, register_files] = shape;
    for (const BlockWrite& write : commit.blocks) ++blocks_by_kind[static_cast<size_t>(write.kind)];
    for (const RegisterWrite& write : commit.registers) register_files.insert(write.target.file);
    return numbers_.try_emplace(std::move(shape), numbers_.size()).first->second;
  }

 private:
  using Shape = std::pair<std::array<size_t, max_block_kinds>, std::set<Register::File>>;

  std::map<Shape, uint32_t> numbers_;
};

}  // namespace secnvm
