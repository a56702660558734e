#include "warming/comparison.h"

#include <unordered_map>

#include "kernel/assembly.h"
#include "kernel/random.h"
#include "kernel/warm_state.h"
#include "warming/lockstep_host.h"
#include "warming/materialiser.h"

namespace secnvm::warming {
namespace {

// With these, hashes and limits hold nothing back, and blocks are re-encrypted one after another.
const Settings in_lockstep = {{"hash.latency", "0ps"},
                              {"policy.schedule", "serial"},
                              {"tree.misses_stall", "false"},
                              {"metadata_cache.max_misses", "4096"},
                              {"metadata_cache.flush_at_end", "true"},
                              {"engine.reencryption_window", "1"},
                              {"engine.window_covers_queue", "false"}};

// The statistics that the walk keeps begin like this. The others are about time.
constexpr std::array kept_by_the_walk = {"requests.reads",
                                         "requests.writes",
                                         "nvm.reads.",
                                         "nvm.writes.",
                                         "counter_cache.",
                                         "mac_cache.",
                                         "tree_cache.",
                                         "metadata_cache.prefetches",
                                         "metadata_cache.useful",
                                         "counters.overflows",
                                         "counters.reencrypted",
                                         "pcb.",
                                         "pub.",
                                         "memo."};

struct Difference : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void compare_counts(const Statistics& detailed, const Statistics& walked) {
  const Summary others = walked.summary();
  for (const auto& [name, value] : detailed.summary()) {
    const auto begins = [&name = name](const char* start) { return name.rfind(start, 0) == 0; };
    if (std::none_of(kept_by_the_walk.begin(), kept_by_the_walk.end(), begins)) continue;
    const auto* count = std::get_if<uint64_t>(&value);
    if (count == nullptr || value == others.at(name)) continue;
    throw Difference(name + " is " + std::to_string(*count) + " in detail, and " +
                     std::to_string(std::get<uint64_t>(others.at(name))) + " in the walk");
  }
}

// Compares durable images, in which an outdated MAC may be real or the walk's stand-in.
class Images {
 public:
  Images(const Scheme& scheme, const std::vector<LockstepHost::MadeMac>& macs)
      : layout_(scheme.layout) {
    std::set<BlockNumber> has_later;
    for (auto made = macs.rbegin(); made != macs.rend() && scheme.mac; ++made) {
      const uint64_t second_level = scheme.mac->second_level(made->mac);
      any_[second_level] = made->counter;
      if (has_later.insert(made->data).second) continue;
      outdated_[second_level] = made->counter;
      const Mac stand_in = stand_in_mac(made->counter, layout_.block_bytes());
      for (size_t word = 0; word < stand_in.words(); ++word) {
        outdated_[made->mac.word(word)] = stand_in.word(word);
      }
    }
  }

  void compare(const DurableImage& a, const DurableImage& b, const std::string& when) const {
    for (const DurableImage* image : {&a, &b}) {
      for (const BlockNumber block : image->written({0}, {UINT64_MAX})) {
        const Tags tags = a.co_located(block);
        const Tags others = b.co_located(block);
        if (contents(a, block) != contents(b, block) || tags.mac != others.mac ||
            tags.check_bits != others.check_bits) {
          throw Difference(when + ", " + layout_.describe(block) + " differs");
        }
      }
      // The combining buffer's registers also keep what has left it.
      for (const auto& [word, value] : image->own_registers()) {
        if (replaced(any_, a.read(word)) == replaced(any_, b.read(word))) continue;
        throw Difference(when + ", word " + std::to_string(word.index) + " of the " +
                         name_of(word.file) + " differs");
      }
    }
  }

 private:
  using StandIns = std::unordered_map<uint64_t, uint64_t>;

  static uint64_t replaced(const StandIns& stand_ins, uint64_t word) {
    const auto found = stand_ins.find(word);
    return found != stand_ins.end() ? found->second : word;
  }

  [[nodiscard]] Block contents(const DurableImage& image, BlockNumber block) const {
    Block stored = image.read(block);
    if (layout_.kind_of(block) == BlockKind::pub) {
      const pub::EntryFormat format(layout_);
      std::vector<PartialUpdate> updates = format.unpack(stored);
      for (PartialUpdate& update : updates) {
        update.second_level_mac = replaced(outdated_, update.second_level_mac);
      }
      return format.pack(updates);
    }
    for (size_t word = 0; word < stored.words() && layout_.kind_of(block) == BlockKind::mac;
         ++word) {
      stored.set_word(word, replaced(outdated_, stored.word(word)));
    }
    return stored;
  }

  const Layout& layout_;
  StandIns outdated_;
  StandIns any_;
};

class Comparison {
 public:
  explicit Comparison(const Settings& settings)
      : settings_(settings), scheme_(settings), detailed_(settings), random_(seed(settings)) {}

  void warm(Requests::const_iterator first, Requests::const_iterator end,
            const std::string& folder) {
    Statistics counts;
    ChannelWalk walk = [&] {
      const Assembling assembling(counts);
      return ChannelWalk(settings_, counts, ChannelWalk::Pace::unpaced);
    }();
    for (; first != end; ++first) {
      feed(*first, {&detailed_});
      const BlockNumber data = scheme_.layout.addresses().block_of(first->address());
      first->is_write() ? walk.write(data) : walk.read(data);
    }
    compare_counts(detailed_.statistics(), counts);
    Materialiser materialiser(walk, false);
    for (const auto& [address, value] : memory_) {
      materialiser.put(scheme_.layout.addresses().block_of(address), value);
    }
    materialiser.save(folder);
    settings_[warm_state.key()] = folder;
    handed_over_ = memory_;
  }

  void go_on(Requests::const_iterator first, Requests::const_iterator end) {
    LockstepHost warmed(settings_);
    Images(scheme_, detailed_.macs())
        .compare(detailed_.image(), warmed.image(), "at the hand-over");
    detailed_.take_transcript();
    for (auto request = first; request != end; ++request) {
      feed(*request, {&detailed_, &warmed});
      if (detailed_.take_transcript() == warmed.take_transcript()) continue;
      throw Difference("request " + std::to_string(request - first + 1) +
                       " after the hand-over uses other blocks than in detail");
    }
    detailed_.shut_down();
    warmed.shut_down();
    Images(scheme_, detailed_.macs())
        .compare(detailed_.image(), warmed.image(), "after a shutdown");

    LockstepHost reader(settings_);
    for (const BlockNumber data : reader.image().written({0}, {scheme_.layout.data_blocks()})) {
      handed_over_.try_emplace(
          scheme_.layout.addresses().address_of(channel_index(settings_), data),
          scheme_.layout.block_bytes());
    }
    for (const auto& [address, value] : handed_over_) expect(reader, address, value);
  }

 private:
  void feed(Request request, std::initializer_list<LockstepHost*> hosts) {
    const Address address = request.address();
    Block value(scheme_.layout.block_bytes());
    if (request.is_write()) {
      for (size_t word = 0; word < value.words(); ++word) value.set_word(word, random_.next());
      memory_[address] = value;
    } else if (const auto known = memory_.find(address); known != memory_.end()) {
      value = known->second;
    }
    for (LockstepHost* host : hosts) {
      request.is_write() ? host->write(address, value) : expect(*host, address, value);
    }
  }

  void expect(LockstepHost& host, Address address, const Block& value) const {
    const std::optional<Block> found = host.read(address);
    if (found == value) return;
    throw Difference(std::string(&host == &detailed_ ? "in detail, " : "after the hand-over, ") +
                     scheme_.layout.describe(scheme_.layout.addresses().block_of(address)) +
                     (found ? " reads back wrong" : " raises the alarm"));
  }

  Settings settings_;
  const Scheme scheme_;
  LockstepHost detailed_;
  Random random_;
  std::map<Address, Block> memory_;
  std::map<Address, Block> handed_over_;
};

}  // namespace

std::string compare_with_detail(Settings settings, const Requests& requests,
                                const std::string& folder) {
  for (const auto& [key, value] : in_lockstep) settings[key] = value;
  const auto middle = requests.begin() + static_cast<ptrdiff_t>(requests.size() / 2);
  try {
    Comparison comparison(settings);
    comparison.warm(requests.begin(), middle, folder);
    comparison.go_on(middle, requests.end());
  } catch (const Difference& difference) {
    return difference.what();
  }
  return {};
}

}  // namespace secnvm::warming
