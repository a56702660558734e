// A write to an idle controller under each scheme of SCUE's paper (§V-A, §V-B), at 4 GHz.
#include "controller/pencil.h"

namespace secnvm::test {
namespace {

constexpr double lookup = 0.5;
constexpr double aes = 10;
constexpr double hash = 10;
// Between the leaf and the root, which is on chip.
constexpr double nodes = 8;
constexpr double side_tree = 4 * hash;
const double fetch = std::stod(flat_device.at("nvm.t_cl"));

// Once the leaf can be used. SCUE makes the leaf's HMAC beside the data's MAC, and the others make
// all the HMACs of their branch side by side after it.
constexpr double one_hash = aes + hash;
constexpr double two_hashes = aes + 2 * hash;

void expect_latency(const char* name, const Settings& scheme, const Script& before, double sum) {
  EXPECT_NEAR(time_of(scheme + flat_device, {write(1)}, before), sum, link_slack_ns) << name;
}

TEST(IdleWrite, WithItsBranchOnChip) {
  const Script warm = {read(0)};
  expect_latency("sit-lazy", sit_lazy, warm, lookup + two_hashes);
  expect_latency("sit-eager", sit_eager, warm, lookup + two_hashes);
  expect_latency("sit-plp", sit_plp, warm, lookup + two_hashes);
  expect_latency("bmf-ideal", bmf_ideal, warm, lookup + two_hashes);
  expect_latency("scue", scue, warm, lookup + one_hash);
  expect_latency("scue-star", scue_star, warm, lookup + one_hash + side_tree);
  expect_latency("scue-agit", scue_agit, warm, lookup + one_hash + side_tree);
  expect_latency("signed afterwards", scue + with("shortcut.hashes", 1), warm, lookup + two_hashes);
}

// Each block that is fetched takes a hash to check.
TEST(IdleWrite, WithItsLeafAndAncestorsMissing) {
  // It looks up leaf and parent together, and each miss then looks up the next node.
  expect_latency("sit-lazy", sit_lazy, {}, nodes * lookup + fetch + hash + two_hashes);
  // These look up their whole branch at once.
  expect_latency("sit-eager", sit_eager, {}, lookup + fetch + hash + two_hashes);
  expect_latency("sit-plp", sit_plp, {}, lookup + fetch + hash + two_hashes);
  expect_latency("bmf-ideal", bmf_ideal, {}, lookup + fetch + hash + two_hashes);
  const double checked = (nodes + 1) * lookup + fetch + hash;
  expect_latency("scue", scue, {}, checked + one_hash);
  expect_latency("scue-star", scue_star, {}, checked + one_hash + side_tree);
  expect_latency("scue-agit", scue_agit, {}, checked + one_hash + side_tree);
  expect_latency("deferred", scue + with("shortcut.max_deferred_checks", 1), {},
                 lookup + fetch + hash + one_hash);
}

// Fetches side by side hide who waits for which of them.
TEST(IdleWrite, WithOneFetchAtATime) {
  const Settings narrow = with("metadata_cache.max_misses", 1);
  const double leaf = lookup + fetch + hash;
  const double branch = leaf + nodes * fetch;
  expect_latency("sit-lazy", sit_lazy + narrow, {}, branch + two_hashes);
  expect_latency("sit-eager", sit_eager + narrow, {}, branch + two_hashes);
  expect_latency("sit-plp", sit_plp + narrow, {}, branch + two_hashes);
  expect_latency("bmf-ideal", bmf_ideal + narrow, {}, leaf + two_hashes);
  expect_latency("scue", scue + narrow, {}, branch + one_hash);
  const Settings at_once = narrow + with("shortcut.max_deferred_checks", 1);
  expect_latency("deferred", scue + at_once, {}, leaf + one_hash);
  expect_latency("scue-star", scue_star + at_once, {}, leaf + one_hash + side_tree);
  expect_latency("scue-agit", scue_agit + at_once, {}, leaf + one_hash + side_tree);
}

}  // namespace
}  // namespace secnvm::test
