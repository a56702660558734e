// One channel's controller without time or bytes: the EncryptionEngine's order of steps.
#pragma once

#include <deque>

#include "encryption_engine/read_memoizer.h"
#include "encryption_engine/reencryptor.h"
#include "warming/tree_walk.h"

namespace secnvm::warming {

class ChannelWalk {
 public:
  // A running machine re-encrypts a page beside the requests that follow, which ages the entries of
  // the caches and the PUB between its blocks. Unpaced, it is done before the next request.
  enum class Pace : uint8_t { beside_requests, unpaced };

  ChannelWalk(const Settings& settings, Statistics& tally, Pace pace = Pace::beside_requests);

  void read(BlockNumber data);
  void write(BlockNumber data);
  void finish_reencryptions();

  [[nodiscard]] const Settings& settings() const { return settings_; }
  // Those whose counter block is no longer as it started.
  [[nodiscard]] uint64_t pages_written() const { return pages_written_; }
  Scheme& scheme() { return scheme_; }
  TreeWalk& tree() { return tree_; }
  // Null unless pads are memoized.
  engine::ReadMemoizer* memoizer() { return memoizer_ ? &*memoizer_ : nullptr; }

  // Once no re-encryption is left.
  void serialize(Archive& archive);

 private:
  void persist(BlockNumber data, bool for_read);
  void await_reencryption_of(BlockNumber data);
  void keep_pace();
  void fill_window(BlockNumber data);
  void reencrypt_next();

  const Settings settings_;
  const Pace pace_;
  Statistics& tally_;
  Scheme scheme_;
  const DurableImage empty_;
  TreeWalk tree_;
  engine::Reencryptor reencryptor_;
  std::optional<engine::ReadMemoizer> memoizer_;
  std::deque<BlockNumber> to_reencrypt_;
  uint64_t pages_written_ = 0;
};

}  // namespace secnvm::warming
