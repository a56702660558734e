// Reads a recovered channel, as its users would, and compares it with the oracle.
//
// From one crash point to the next, few blocks change. A reading follows from the block, its MAC,
// its page's counters, the tree above them and what the oracle allows, so it is taken again only if
// one of those can have changed. Now and then everything is read, and must come out the same.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "explorer/oracle.h"
#include "explorer/tree_watch.h"

namespace secnvm {

class Examiner {
 public:
  // The gravest first. One stale counter makes the tree disown many blocks, so a block that is at
  // fault itself says more.
  enum class Fault : uint8_t { counter_and_contents, counter, contents, tree, none };

  // One data block, as last read.
  struct Reading {
    const Oracle::Owed* owed = nullptr;
    uint64_t highest_committed_counter = 0;

    Block ciphertext;
    Mac mac;
    uint64_t counter = 0;
    Block plaintext;
    bool mac_agrees = true;
    bool tree_agrees = true;

    Fault fault = Fault::none;
    bool is_suspect = false;  // It waits to be read again.

    [[nodiscard]] bool verified() const { return mac_agrees && tree_agrees; }
    [[nodiscard]] bool right_value() const { return owed->allows(plaintext); }
    [[nodiscard]] bool counter_went_back() const { return counter < highest_committed_counter; }
  };
  using Readings = std::map<BlockNumber, Reading>;

  Examiner(const Scheme& scheme, Oracle& oracle)
      : scheme_(scheme), oracle_(oracle), tree_(scheme.layout) {}

  // A block is read if it was written or committed, or shares a page with one and has a counter.
  // Watch it again whenever the oracle changes its mind about it.
  Reading& watch(BlockNumber data);
  void note(const Commit& commit);

  // Reads everything, so the image may be any. Gives the blocks at which anything is wrong.
  std::vector<BlockNumber> examine(Recovery& recovery);
  // Gives the first block with the gravest fault, if any. The crashed image must be what the noted
  // commits left, and then any of those of a recovery that was `interrupted`.
  std::optional<BlockNumber> examine_changes(Recovery& recovery,
                                             const std::vector<Commit>& interrupted);
  void cross_check_always() { cross_checks_always_ = true; }

  [[nodiscard]] const Readings& readings() const { return readings_; }
  [[nodiscard]] Block plaintext(BlockNumber data) const;
  // The blocks whose plaintext has changed from one examination to another since the last call.
  std::vector<BlockNumber> take_changes() { return std::exchange(changes_, {}); }

 private:
  // Adds the blocks that it writes, and those whose vouching register it sets.
  void add_affected(const Commit& commit, std::vector<BlockNumber>& blocks) const;

  void suspect(const std::vector<BlockNumber>& blocks);
  void suspect_data(BlockNumber first, BlockNumber end);
  void suspect(Readings::iterator entry);

  void read_suspects(Recovery& recovery);
  void read_everything(Recovery& recovery);
  void cross_check(Recovery& recovery);
  void read_page(Recovery& recovery, uint64_t page, Block& last_counters);
  void watch_used_counters(uint64_t page, const Block& counters, const Block& last_counters);
  void read(Recovery& recovery, Readings::iterator entry, const TreeReader::Checked& counters);
  void decrypt(Recovery& recovery, BlockNumber data, const Block& counters, Reading& reading);

  const Scheme& scheme_;
  Oracle& oracle_;
  Readings readings_;
  // Each watched page's counter block, as last seen.
  std::map<uint64_t, Block> pages_;
  std::set<std::pair<Fault, BlockNumber>> faults_;
  std::vector<BlockNumber> changes_;

  TreeWatch tree_;
  std::vector<Readings::iterator> suspects_;
  // Where the last recovered state may have differed from what the noted commits left.
  std::vector<BlockNumber> recovered_;
  // The readings are of an image that may have differed anywhere.
  bool suspects_everything_ = false;

  uint64_t revisions_ = 0;  // How often a reading has come out differently.
  uint64_t examinations_ = 0;
  uint64_t next_cross_check_ = 0;
  bool cross_checks_always_ = false;
};

}  // namespace secnvm
