// Morphable Counters: 128 in a 64-byte line, in one of two forms. A larger block is several lines.
//
//   compressed  0 | 57-bit major | 6 spare | map of the non-zero minors | 256 bits that they share
//   dense       1 | 49-bit major | two 7-bit bases | two sets of 64 three-bit minors
//
// Both leave the line's last 64 bits to a MAC.
//
// A compressed counter is major + minor, and a 65th non-zero minor makes the line dense. If a minor
// does not fit its width, the major grows past the largest, and all 128 blocks are rewritten.
//
// A dense counter is ((major << 7) | base) + minor. When a minor would pass 7, the set's smallest
// moves into its base. If that is 0, the base grows by 8 and the set's 64 blocks are rewritten. If
// the base would pass 127, the line is compressed with a major of (major + 2) << 7, and all 128
// are. Until then it stays dense, since the compressed form has no place for two bases.
#include <array>

#include "kernel/machine.h"
#include "policies/counters/counter_format.h"

namespace secnvm {
namespace {

const Duration morphable_decoding{
    policy_section, "counters.decode_latency",
    "3ns",          "0ps",
    "10us",         "Getting one counter out of a block of Morphable Counters."};

class MorphableLine {
 public:
  static constexpr size_t slots = 128;
  static constexpr size_t bytes = 64;

  MorphableLine() : bits_(bytes) {}
  MorphableLine(const Block& block, size_t line) : bits_(block.data() + line * bytes, bytes) {}
  void store(Block& block, size_t line) const {
    std::memcpy(block.data() + line * bytes, bits_.data(), bytes);
  }

  [[nodiscard]] uint64_t value(size_t index) const { return floor_of(index) + minor_of(index); }

  bool try_raise(size_t index, uint64_t target) {
    const uint64_t minor = target - floor_of(index);
    return dense() ? try_dense(index, minor) : try_compressed(index, minor);
  }

  void overflow(size_t index) {
    if (!dense()) {
      const AllMinors all = all_minors();
      return level(compressed_major() + *std::max_element(all.begin(), all.end()) + 1);
    }
    const size_t set = index / set_size;
    const uint64_t base = bases.get(bits_, set) + dense_limit;
    if (base >= base_limit) return level((dense_major() + 2) * base_limit);
    bases.set(bits_, set, base);
    for (size_t each = 0; each < set_size; ++each)
      dense_minors.set(bits_, set * set_size + each, 0);
  }

  void level(uint64_t value) {
    bits_ = Bits(bytes);
    bits_.set_bits(1, compressed_major_bits, value);
  }

  void shift(uint64_t amount) {
    if (dense()) return bits_.set_bits(1, dense_major_bits, dense_major() + amount / base_limit);
    bits_.set_bits(1, compressed_major_bits, compressed_major() + amount);
  }

 private:
  using Bits = Bytes<bytes>;
  using AllMinors = std::array<uint64_t, slots>;

  static constexpr unsigned compressed_major_bits = 57;
  static constexpr unsigned dense_major_bits = 49;
  static constexpr size_t set_size = 64;
  static constexpr unsigned dense_bits = 3;
  static constexpr uint64_t dense_limit = 1U << dense_bits;
  static constexpr uint64_t base_limit = 128;
  static constexpr PackedFields bases{50, 7};
  static constexpr PackedFields dense_minors{64, dense_bits};
  static constexpr PackedFields non_zero{64, 1};

  // 16, 32, 36, 42, 51 or 64 of them get 16, 8, 7, 6, 5 or 4 bits each.
  static PackedFields compressed_minors(size_t count) {
    return {192, count <= 16 ? 16 : std::min<unsigned>(256 / count, 8)};
  }

  [[nodiscard]] bool dense() const { return bits_.bits(0, 1) != 0; }
  [[nodiscard]] uint64_t compressed_major() const { return bits_.bits(1, compressed_major_bits); }
  [[nodiscard]] uint64_t dense_major() const { return bits_.bits(1, dense_major_bits); }

  [[nodiscard]] size_t non_zero_before(size_t index) const {
    const auto ones = [&](size_t first, size_t count) {
      return __builtin_popcountll(bits_.bits(non_zero.first_bit + first, count));
    };
    return index <= 64 ? ones(0, index) : ones(0, 64) + ones(64, index - 64);
  }

  [[nodiscard]] uint64_t floor_of(size_t index) const {
    if (!dense()) return compressed_major();
    return dense_major() * base_limit + bases.get(bits_, index / set_size);
  }

  [[nodiscard]] uint64_t minor_of(size_t index) const {
    if (dense()) return dense_minors.get(bits_, index);
    if (non_zero.get(bits_, index) == 0) return 0;
    return compressed_minors(non_zero_before(slots)).get(bits_, non_zero_before(index));
  }

  [[nodiscard]] AllMinors all_minors() const {
    AllMinors all{};
    if (dense()) {
      for (size_t index = 0; index < slots; ++index) all[index] = dense_minors.get(bits_, index);
      return all;
    }
    const PackedFields fields = compressed_minors(non_zero_before(slots));
    for (size_t index = 0, packed = 0; index < slots; ++index) {
      if (non_zero.get(bits_, index) != 0) all[index] = fields.get(bits_, packed++);
    }
    return all;
  }

  bool try_compressed(size_t index, uint64_t minor) {
    AllMinors all = all_minors();
    all[index] = minor;
    const size_t count = slots - std::count(all.begin(), all.end(), 0);
    const PackedFields fields = count > set_size ? dense_minors : compressed_minors(count);
    if (*std::max_element(all.begin(), all.end()) >> fields.bits != 0) return false;

    const uint64_t major = compressed_major();
    if (count > set_size) {
      bits_ = Bits(bytes);
      bits_.set_bits(0, 1 + dense_major_bits, major / base_limit << 1U | 1U);
      for (const size_t set : {0, 1}) bases.set(bits_, set, major % base_limit);
      for (size_t each = 0; each < slots; ++each) fields.set(bits_, each, all[each]);
      return true;
    }
    level(major);
    for (size_t each = 0, packed = 0; each < slots; ++each) {
      if (all[each] == 0) continue;
      non_zero.set(bits_, each, 1);
      fields.set(bits_, packed++, all[each]);
    }
    return true;
  }

  // Rebasing: the set's smallest minor moves into its base, which changes no value.
  bool try_dense(size_t index, uint64_t minor) {
    if (minor >= dense_limit) {
      const size_t set = index / set_size;
      const size_t first = set * set_size;
      const AllMinors all = all_minors();
      const uint64_t shift = *std::min_element(all.begin() + first, all.begin() + first + set_size);
      const uint64_t base = bases.get(bits_, set) + shift;
      minor -= shift;
      if (minor >= dense_limit || base >= base_limit) return false;
      bases.set(bits_, set, base);
      for (size_t each = first; each < first + set_size; ++each) {
        dense_minors.set(bits_, each, all[each] - shift);
      }
    }
    dense_minors.set(bits_, index, minor);
    return true;
  }

  Bits bits_;
};

class MorphableCounters final : public CounterFormat {
 public:
  explicit MorphableCounters(const Settings& settings)
      : lines_(AddressMap(settings).block_bytes() / Line::bytes),
        decoding_(morphable_decoding(settings)) {}

  [[nodiscard]] size_t slots() const override { return lines_ * Line::slots; }
  [[nodiscard]] size_t bits() const override { return lines_ * Line::bytes * 8 - 64; }
  [[nodiscard]] std::optional<Minors> minors() const override { return {}; }
  [[nodiscard]] Time decode_latency() const override { return decoding_; }

  [[nodiscard, gnu::flatten]] uint64_t value(const Block& counters, size_t index) const override {
    return Line(counters, index / Line::slots).value(index % Line::slots);
  }

  [[gnu::flatten]] bool try_raise(Block& counters, size_t index, uint64_t target) const override {
    Line line(counters, index / Line::slots);
    if (!line.try_raise(index % Line::slots, target)) return false;
    line.store(counters, index / Line::slots);
    return true;
  }

  void overflow(Block& counters, size_t index) const override {
    Line line(counters, index / Line::slots);
    line.overflow(index % Line::slots);
    line.store(counters, index / Line::slots);
  }

  void level(Block& counters, uint64_t value) const override {
    Line line;
    line.level(value);
    for (size_t number = 0; number < lines_; ++number) line.store(counters, number);
  }

  void shift(Block& counters, uint64_t amount) const override {
    for (size_t number = 0; number < lines_; ++number) {
      Line line(counters, number);
      line.shift(amount);
      line.store(counters, number);
    }
  }

 private:
  using Line = MorphableLine;

  size_t lines_;
  Time decoding_;
};

const bool registered = add_counter_format<MorphableCounters>(
    "morphable", "128 counters in each 64 bytes, with zero-counter compression and rebasing.");

}  // namespace
}  // namespace secnvm
