// The answers that the graph workloads leave in memory, against textbook versions of each.
#include <deque>
#include <set>

#include "traces/trace_file.h"
#include "workloads/irregular/stored_graph.h"
#include "workloads/replay.h"

namespace secnvm::workload_test {
namespace {

using irregular::Field;
using irregular::GraphLayout;
using Neighbours = std::vector<std::vector<uint64_t>>;

// Sees only the operations.
class GraphRun {
 public:
  explicit GraphRun(const Settings& settings)
      : source_(make_workload(contiguous(settings), 0, 1)) {}

  Batch step() {
    Batch batch;
    EXPECT_TRUE(source_->next(batch));
    for (const Operation& operation : batch.operations) {
      if (operation.kind == Kind::compute) continue;
      uint64_t word = 0;
      std::memcpy(&word, &batch.bytes.at(operation.bytes_at), sizeof word);
      if (operation.kind == Kind::store) words_[operation.address.value] = word;
      EXPECT_EQ(words_[operation.address.value], word);
    }
    return batch;
  }

  void steps(uint64_t count) {
    while (count-- > 0) step();
  }

  uint64_t value(uint64_t vertex, Field field, uint64_t initial = 0) {
    return words_[GraphLayout::field(vertex, field)] ^ initial;
  }

 private:
  std::unique_ptr<OperationSource> source_;
  std::map<uint64_t, uint64_t> words_;
};

// On a generated graph, and on a list of three sparse islands whose ids are interleaved.
class GraphAlgorithm : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "listed") return list_islands();
    const auto graph = irregular::make_graph(settings_, 0);
    neighbours_.resize(graph->vertices());
    for (uint64_t vertex = 0; vertex < size(); ++vertex) {
      for (uint64_t edge = graph->first_edge(vertex); edge < graph->first_edge(vertex + 1);
           ++edge) {
        neighbours_[vertex].push_back(graph->target(edge));
      }
    }
  }

  void list_islands() {
    constexpr uint64_t island = 30;
    Random random;
    std::string text;
    std::vector<std::set<uint64_t>> sets(3 * island);
    for (uint64_t from = 0; from < sets.size(); ++from) {
      const uint64_t to = random.below(island) * 3 + from % 3;
      text += std::to_string(from * 1000 + 7) + " " + std::to_string(to * 1000 + 7) + "\n";
      sets[from].insert(to);
      sets[to].insert(from);
    }
    for (const auto& set : sets) neighbours_.emplace_back(set.begin(), set.end());
    settings_["workload.graph"] = file_.emplace(text).path();
  }

  [[nodiscard]] GraphRun start(const std::string& name) const {
    return GraphRun(run_of(name, 1000000, settings_));
  }
  [[nodiscard]] uint64_t size() const { return neighbours_.size(); }

  [[nodiscard]] std::map<uint64_t, uint64_t> depths_from(uint64_t root) const {
    std::map<uint64_t, uint64_t> depths = {{root, 0}};
    for (std::deque<uint64_t> queue = {root}; !queue.empty(); queue.pop_front()) {
      for (const uint64_t next : neighbours_[queue.front()]) {
        if (depths.emplace(next, depths[queue.front()] + 1).second) queue.push_back(next);
      }
    }
    return depths;
  }

  Settings settings_ = {{"workload.footprint", "16KiB"}};
  Neighbours neighbours_;
  std::optional<TraceFile> file_;
};

TEST_P(GraphAlgorithm, EachSweepOfPageRankIsAPowerIteration) {
  GraphRun run = start("pagerank");
  std::vector<double> ranks(size(), 1);
  for (int sweep = 0; sweep < 4; ++sweep) {
    std::vector<double> pushed(size(), 0.15);
    for (uint64_t from = 0; from < size(); ++from) {
      const double share = 0.85 * ranks[from] / static_cast<double>(neighbours_[from].size());
      for (const uint64_t to : neighbours_[from]) pushed[to] += share;
    }
    ranks = pushed;
    run.steps(size());
    for (uint64_t vertex = 0; vertex < size(); ++vertex) {
      const uint64_t bits = run.value(vertex, Field::third_property);
      double rank = 0;
      std::memcpy(&rank, &bits, sizeof rank);
      ASSERT_NEAR(rank, ranks[vertex], 1e-12);
    }
  }
}

TEST_P(GraphAlgorithm, EachSearchFindsTheDepthsInItsRootsComponent) {
  GraphRun run = start("bfs");
  for (uint64_t search = 1; search <= 6; ++search) {
    const uint64_t root = operations_of({run.step()}, Kind::store).at(0).address.value / 64;
    const std::map<uint64_t, uint64_t> expected = depths_from(root);
    run.steps(expected.size() - 1);
    std::map<uint64_t, uint64_t> found;
    for (uint64_t vertex = 0; vertex < size(); ++vertex) {
      if (run.value(vertex, Field::first_property) != search) continue;
      found[vertex] = run.value(vertex, Field::second_property);
    }
    ASSERT_EQ(found, expected);
  }
}

TEST_P(GraphAlgorithm, EachSweepFindsTheComponentsAfresh) {
  GraphRun run = start("components");
  Field current = Field::first_property;
  Field next = Field::second_property;
  for (int sweep = 0; sweep < 3; ++sweep, std::swap(current, next)) {
    run.steps(size());
    for (uint64_t vertex = 0; vertex < size(); ++vertex) {
      uint64_t root = vertex;
      while (run.value(root, current, root) < root) root = run.value(root, current, root);
      ASSERT_EQ(root, depths_from(vertex).begin()->first);
      ASSERT_EQ(run.value(vertex, next, vertex), vertex);
    }
  }
}

// 80 to 100 elements make a grid 9 or 10 wide, and the temperature goes 9 or 10, 4 or 5, 2, 1, 0.
TEST_P(GraphAlgorithm, AnnealingShortensTheWiresAndKeepsToItsTemperature) {
  ASSERT_TRUE(size() > 64 && size() <= 100) << size();
  const int64_t width = size() > 81 ? 10 : 9;
  GraphRun run = start("anneal");
  const auto site = [&](uint64_t element) {
    return static_cast<int64_t>(run.value(element, Field::first_property, element));
  };
  const auto wire_length = [&] {
    int64_t both_ways = 0;
    for (uint64_t from = 0; from < size(); ++from) {
      for (const uint64_t to : neighbours_[from]) {
        both_ways += std::abs(site(from) / width - site(to) / width) +
                     std::abs(site(from) % width - site(to) % width);
      }
    }
    return both_ways / 2;
  };
  const int64_t at_first = wire_length();
  int64_t length = at_first;
  int uphill = 0;
  for (uint64_t swap = 0; swap < 5 * size(); ++swap) {
    run.step();
    const int64_t before = std::exchange(length, wire_length());
    ASSERT_LE(length - before, width >> swap / size());
    uphill += length > before ? 1 : 0;
  }
  EXPECT_GT(uphill, 0);
  EXPECT_LT(length, at_first * 9 / 10);
  std::set<int64_t> sites;
  for (uint64_t element = 0; element < size(); ++element) sites.insert(site(element));
  EXPECT_EQ(sites.size(), size());
}

TEST_P(GraphAlgorithm, ANeighboursLoadWaitsForItsOwnEdgeAlone) {
  GraphRun run = start("pagerank");
  uint64_t edge = GraphLayout{size()}.edge(0);
  for (const std::vector<uint64_t>& neighbours : neighbours_) {
    const std::vector<Operation> loads = operations_of({run.step()}, Kind::load);
    std::vector<uint64_t> gathered;
    for (size_t at = 2; at < loads.size(); ++at) {
      ASSERT_TRUE(loads[at].dependent);
      const Operation& source = loads.at(at - loads[at].loads_back);
      if (loads[at].address.value >= size() * 64) {
        ASSERT_EQ(&source, loads.data());
      } else {
        ASSERT_EQ(source.address.value, std::exchange(edge, edge + 8));
        gathered.push_back(loads[at].address.value / 64);
      }
    }
    ASSERT_EQ(gathered, neighbours);
  }
}

INSTANTIATE_TEST_SUITE_P(Graphs, GraphAlgorithm, testing::Values("generated", "listed"),
                         name_of_parameter);

}  // namespace
}  // namespace secnvm::workload_test
