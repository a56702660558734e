// STAR's bitmap (SCUE §V-D): a bit for each tree node, set while its copy in NVM is stale. The
// lines changed last are in the ADR domain, so only a line that loses its place there is written.
//
// A line that comes in is read, but no commit waits for that. Recovery reads all lines.
#include "kernel/mechanism.h"
#include "policies/recovery_aid/recovery_aid.h"
#include "policies/recovery_workspace.h"

namespace secnvm {
namespace {

const Count bitmap_adr_lines{policy_section, "bitmap.adr_lines",
                             "16",           "1",
                             "1024",         "Lines of STAR's bitmap that are in the ADR domain."};

const Register bitmap_registers = declare_registers(6, "bitmap");

class Bitmap final : public RecoveryAid {
 public:
  Bitmap(const Settings& settings, const Layout& layout, bool tracks_counters)
      : RecoveryAid(settings),
        layout_(layout),
        first_(layout.block_at({tracks_counters ? 0U : 1U, 0})),
        places_(bitmap_adr_lines(settings)) {}

  [[nodiscard]] uint64_t nvm_blocks() const override {
    const uint64_t bits = layout_.block_at({layout_.levels(), 0}).value - first_.value;
    return (bits + bits_per_line() - 1) / bits_per_line();
  }

  [[nodiscard]] bool has_room(unsigned /*blocks*/) const override { return true; }

  [[nodiscard]] std::vector<BlockNumber> suspects(RecoveryWorkspace& workspace) const override {
    workspace.count_reads(BlockKind::shadow, nvm_blocks());
    std::map<uint64_t, Block> lines = lines_in_nvm(workspace.image());
    for (const Place& place : places_in(workspace.image())) {
      if (place.line) lines[*place.line] = place.bits;
    }
    std::vector<BlockNumber> blocks;
    for (const auto& [line, bits] : lines) {
      for (size_t word = 0; word < bits.words(); ++word) {
        for (uint64_t left = bits.word(word); left != 0; left &= left - 1) {
          blocks.push_back(first_ + (line * bits_per_line() + word * 64 + __builtin_ctzll(left)));
        }
      }
    }
    return blocks;
  }

  void record(BlockNumber block, Commit& commit) override { mark(block, true, commit); }

  void forget(BlockNumber block, Commit* commit) override {
    if (commit != nullptr) mark(block, false, *commit);
  }

  std::vector<BlockNumber> take_reads() override { return std::exchange(reads_, {}); }

 private:
  // In the registers: the line's number plus one, and then its words.
  struct Place {
    std::optional<uint64_t> line;
    uint64_t last_use = 0;
    Block bits;
  };

  [[nodiscard]] uint64_t bits_per_line() const { return layout_.block_bytes() * 8; }
  [[nodiscard]] Register registers_of(size_t place) const {
    return bitmap_registers + place * (1 + layout_.block_bytes() / 8);
  }

  [[nodiscard]] std::map<uint64_t, Block> lines_in_nvm(const DurableImage& image) const {
    const BlockNumber first = layout_.shadow_block(0);
    std::map<uint64_t, Block> lines;
    for (const BlockNumber block : image.written(first, first + nvm_blocks())) {
      lines[block.value - first.value] = image.read(block);
    }
    return lines;
  }

  [[nodiscard]] std::vector<Place> places_in(const DurableImage& image) const {
    std::vector<Place> places(places_.size());
    for (size_t number = 0; number < places.size(); ++number) {
      const uint64_t tag = image.read(registers_of(number));
      if (tag == 0) continue;
      Place& place = places[number] = {tag - 1, 1, Block(layout_.block_bytes())};
      for (size_t word = 0; word < place.bits.words(); ++word) {
        place.bits.set_word(word, image.read(registers_of(number) + 1 + word));
      }
    }
    return places;
  }

  Block& in_nvm(uint64_t line) {
    return nvm_lines_.try_emplace(line, layout_.block_bytes()).first->second;
  }

  void mark(BlockNumber block, bool stale, Commit& commit) {
    const uint64_t line = (block.value - first_.value) / bits_per_line();
    const size_t bit = (block.value - first_.value) % bits_per_line();
    auto place = std::find_if(places_.begin(), places_.end(),
                              [&](const Place& each) { return each.line == line; });
    const Block& bits = place != places_.end() ? place->bits : in_nvm(line);
    if ((bits.bits(bit, 1) != 0) == stale) return;

    if (place == places_.end()) place = bring_in(line, commit);
    place->last_use = ++uses_;
    place->bits.set_bits(bit, 1, stale ? 1 : 0);
    commit.set(registers_of(place - places_.begin()) + 1 + bit / 64, place->bits.word(bit / 64));
  }

  std::vector<Place>::iterator bring_in(uint64_t line, Commit& commit) {
    const auto place =
        std::min_element(places_.begin(), places_.end(),
                         [](const Place& a, const Place& b) { return a.last_use < b.last_use; });
    if (const std::optional<uint64_t> old = place->line;
        old && std::exchange(in_nvm(*old), place->bits) != place->bits) {
      spill_.fire();
      commit.write(layout_.shadow_block(*old), BlockKind::shadow, place->bits);
    }
    *place = {line, 0, in_nvm(line)};
    reads_.push_back(layout_.shadow_block(line));
    const Register registers = registers_of(place - places_.begin());
    commit.set(registers, line + 1);
    for (size_t word = 0; word < place->bits.words(); ++word) {
      commit.set(registers + 1 + word, place->bits.word(word));
    }
    return place;
  }

  void resume_record(const DurableImage& image, const DirtyNodes& /*nodes*/) override {
    nvm_lines_ = lines_in_nvm(image);
    places_ = places_in(image);
  }

  void serialize_record(Archive& archive) override { archive(places_, nvm_lines_, uses_, reads_); }

  const Layout& layout_;
  const BlockNumber first_;
  const Mechanism spill_{"bitmap line written to NVM"};

  std::vector<Place> places_;
  std::map<uint64_t, Block> nvm_lines_;
  uint64_t uses_ = 1;
  std::vector<BlockNumber> reads_;
};

const bool registered =
    strain(bitmap_adr_lines, "1") &&
    recovery_aid_axis.add<Bitmap>(
        "bitmap", "STAR's bitmap of stale nodes, its recent lines in the ADR domain.");

}  // namespace
}  // namespace secnvm
