#include "partial_update_buffer/fifo.h"

#include "policies/section.h"

namespace secnvm::pub {
namespace {

// Both count from the start of time, so that they never wrap.
const Register evicted_register = declare_registers(3, "PUB bounds");
const Register appended_register = evicted_register + 1;

const Share eviction_threshold{
    policy_section, "pub.threshold",
    "80%",          "0%",
    "100%",         "The PUB evicts its oldest block while it is fuller than this."};
const Flag prefilled{policy_section, "pub.prefilled", "true",
                     "Start the PUB at its threshold. An empty one flatters Thoth."};

}  // namespace

Fifo::Fifo(const Settings& settings, const Layout& layout)
    : layout_(layout),
      // A full buffer must evict, whatever the threshold.
      threshold_(
          std::min(eviction_threshold(settings).of(layout.pub_blocks()), layout.pub_blocks() - 1)),
      placeholders_(prefilled(settings) ? threshold_ : 0) {}

void Fifo::load(const DurableImage& image) {
  evicted_ = image.read(evicted_register);
  appended_ = image.read(appended_register);
}

void Fifo::append(const Block& packed, Commit& commit) {
  ensure(free_blocks() > 0, "the PUB is never overwritten");
  commit.write(block_at(size()), BlockKind::pub, packed);
  commit.set(appended_register, ++appended_);
}

void Fifo::drop_oldest(Commit& commit) { commit.set(evicted_register, ++evicted_); }

}  // namespace secnvm::pub
