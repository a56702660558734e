// What a pad and a MAC depend on (Thoth §II-A), and how wide a MAC is (§IV-A).
#include <set>

#include "policies/scheme.h"
#include "support/machines.h"

namespace secnvm::test {
namespace {

struct Inputs {
  Settings settings;
  BlockNumber block;
  uint64_t counter = 0;
};

// The first, and then others that each differ from it in one thing.
std::vector<Inputs> variations(size_t bytes, const Settings& scheme) {
  const Settings base =
      scheme + Settings{{"block_bytes", std::to_string(bytes)}, {"nvm.channels", "2"}};
  return {{base, {5}, 9},
          {base, {6}, 9},
          {base, {5 + (1ULL << 32)}, 9},
          {base, {5}, 10},
          {base, {5}, 9 + (1ULL << 32)},
          {base + Settings{{"seed", "2"}}, {5}, 9},
          {base + Settings{{"placement.channel", "1"}}, {5}, 9}};
}

template <size_t Capacity>
void expect_new_words(std::set<uint64_t>& seen, const Bytes<Capacity>& bytes) {
  for (size_t word = 0; word < bytes.words(); ++word) {
    EXPECT_TRUE(seen.insert(bytes.word(word)).second) << "word " << word;
  }
}

class PadAndMac : public testing::TestWithParam<std::tuple<size_t, std::string>> {
 protected:
  const size_t bytes = std::get<0>(GetParam());
  const std::map<std::string, Settings> schemes = {
      {"thoth", write_back}, {"sgx", sgx}, {"rmcc", rmcc}};
  const std::vector<Inputs> inputs = variations(bytes, schemes.at(std::get<1>(GetParam())));
  const Scheme scheme{inputs.front().settings};
};
INSTANTIATE_TEST_SUITE_P(BlockBytesAndPaper, PadAndMac,
                         testing::Combine(testing::Values(64, 128, 256),
                                          testing::Values("thoth", "sgx", "rmcc")));

TEST_P(PadAndMac, NoWordOfAPadRecursAcrossAddressCounterSeedOrChannel) {
  std::set<uint64_t> seen;
  for (const auto& [settings, block, counter] : inputs) {
    Block pad(bytes);
    Scheme(settings).pad->apply(pad, block, counter);
    expect_new_words(seen, pad);
  }
}

TEST_P(PadAndMac, NoWordOfAMacRecursAcrossAddressCounterSeedOrChannel) {
  std::set<uint64_t> seen;
  for (const auto& [settings, block, counter] : inputs) {
    expect_new_words(seen, Scheme(settings).mac->compute(Block(bytes), block, counter));
  }
}

TEST_P(PadAndMac, SwappingAddressAndCounterGivesAnotherPad) {
  std::set<uint64_t> seen;
  for (const auto& [block, counter] :
       std::map<uint64_t, uint64_t>{{3, 7 * bytes}, {7, 3 * bytes}}) {
    Block pad(bytes);
    scheme.pad->apply(pad, {block}, counter);
    expect_new_words(seen, pad);
  }
}

TEST_P(PadAndMac, AMacIsAnEighthOfItsBlock) {
  EXPECT_EQ(scheme.mac->compute(Block(bytes), {5}, 9).size(), bytes / 8);
}

TEST_P(PadAndMac, BothLevelsOfMacCoverEveryByteOfTheCiphertext) {
  const Mac original = scheme.mac->compute(Block(bytes), {5}, 9);
  for (size_t byte = 0; byte < bytes; ++byte) {
    Block changed(bytes);
    changed[byte] = 1;
    const Mac mac = scheme.mac->compute(changed, {5}, 9);
    EXPECT_TRUE(mac != original) << byte;
    EXPECT_NE(scheme.mac->second_level(mac), scheme.mac->second_level(original)) << byte;
  }
}

TEST_P(PadAndMac, DecryptionUndoesEncryptionAndRejectsAnotherCounter) {
  const Block plaintext = value_of_step(0, bytes);
  Block contents = plaintext;
  const Mac mac = scheme.encrypt(contents, {5}, 9).mac;
  EXPECT_TRUE(contents != plaintext);
  Block copy = contents;
  EXPECT_FALSE(scheme.decrypt(copy, {5}, 8, mac));
  EXPECT_TRUE(scheme.decrypt(contents, {5}, 9, mac));
  EXPECT_TRUE(contents == plaintext);
}

}  // namespace
}  // namespace secnvm::test
