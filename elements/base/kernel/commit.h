// The one door to durable state: blocks and register values that are accepted whole or not at all.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernel/archive.h"
#include "kernel/block.h"
#include "kernel/types.h"

namespace secnvm {

// A 64-bit word of on-chip non-volatile state, zero at first. Journals store these numbers.
struct Register {
  enum class File : uint8_t {};
  static constexpr uint64_t words_in_a_file = uint64_t{1} << 56U;

  File file{};
  uint64_t index = 0;

  [[nodiscard]] constexpr Register operator+(size_t step) const { return {file, index + step}; }
};

// Gives the first word of a new file. Its number must never change. Plug-ins take those from 64 up.
Register declare_registers(uint8_t number, std::string name);
std::string name_of(Register::File file);

struct RegisterWrite {
  Register target;
  uint64_t value = 0;
};

struct BlockWrite {
  BlockNumber block;
  BlockKind kind = BlockKind::data;
  Block contents;
  Tags co_located{};
};

// Not stored anywhere: it lets an observer see whether a pad is used twice.
struct PadUse {
  BlockNumber block;
  uint64_t counter = 0;
};

// Whose work a write is, which decides where it is counted. The warm-up's is not.
enum class Origin : uint8_t { program, reencryption, warm_up };

struct Commit {
  // The queue acknowledges a commit that has one.
  std::optional<Ticket> ticket;
  std::vector<BlockWrite> blocks;
  std::vector<RegisterWrite> registers;
  std::optional<PadUse> pad;
  // For observers too: after this commit, some committed write still waits for its root update.
  bool inside_epoch = false;
  Origin origin = Origin::program;
  // If a front end asked for its data block: when that request reached the controller.
  std::optional<Time> requested{};

  // A block is in a commit once, with its latest contents.
  void write(BlockNumber block, BlockKind kind, const Block& contents,
             const Tags& co_located = {}) {
    for (BlockWrite& earlier : blocks) {
      if (earlier.block != block) continue;
      earlier = {block, kind, contents, co_located};
      return;
    }
    blocks.push_back({block, kind, contents, co_located});
  }
  void set(Register target, uint64_t value) {
    constexpr size_t usual_registers = 8;
    registers.reserve(usual_registers);
    registers.push_back({target, value});
  }

  void serialize(Archive& archive) {
    archive(ticket, blocks, registers, pad, inside_epoch, origin, requested);
  }
};

}  // namespace secnvm
