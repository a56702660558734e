#include "workloads/irregular/listed_graph.h"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <tuple>

#include "kernel/sparse_array.h"
#include "workloads/irregular/edge_reader.h"

namespace secnvm::irregular {
namespace {

struct NumberedEdges {
  size_t vertices = 0;
  // Two for each line.
  std::vector<uint32_t> ends;
};

NumberedEdges read_numbered(EdgeReader& reader) {
  NumberedEdges list;
  BlockIndex first_seen;
  std::vector<std::pair<uint64_t, uint32_t>> ids;
  while (const std::optional<EdgeReader::Edge> edge = reader.next()) {
    for (const uint64_t id : {edge->from, edge->to}) {
      const uint32_t seen = first_seen.find_or_add({id});
      if (seen == ids.size()) ids.emplace_back(id, seen);
      list.ends.push_back(seen);
    }
  }
  std::sort(ids.begin(), ids.end());
  std::vector<uint32_t> numbers(ids.size());
  for (uint32_t number = 0; number < ids.size(); ++number) numbers[ids[number].second] = number;
  for (uint32_t& end : list.ends) end = numbers[end];
  list.vertices = ids.size();
  return list;
}

class ListedGraph final : public Adjacency {
 public:
  explicit ListedGraph(const NumberedEdges& list)
      : first_edges_(list.vertices + 1), targets_(list.ends.size()) {
    for (const uint32_t end : list.ends) ++first_edges_[end];
    std::partial_sum(first_edges_.begin(), first_edges_.end(), first_edges_.begin());
    for (size_t at = 0; at < list.ends.size(); ++at) {
      targets_[--first_edges_[list.ends[at]]] = list.ends[at ^ 1];
    }
    drop_repeats();
  }

  [[nodiscard]] uint64_t vertices() const override { return first_edges_.size() - 1; }
  [[nodiscard]] uint64_t first_edge(uint64_t vertex) const override { return first_edges_[vertex]; }
  [[nodiscard]] uint64_t target(uint64_t edge) const override { return targets_[edge]; }

 private:
  void drop_repeats() {
    uint32_t kept = 0;
    for (size_t vertex = 0; vertex < vertices(); ++vertex) {
      const auto first = targets_.begin() + std::exchange(first_edges_[vertex], kept);
      const auto end = targets_.begin() + first_edges_[vertex + 1];
      std::sort(first, end);
      std::for_each(first, std::unique(first, end), [&](uint32_t to) { targets_[kept++] = to; });
    }
    first_edges_.back() = kept;
    targets_.resize(kept);
  }

  std::vector<uint32_t> first_edges_;
  std::vector<uint32_t> targets_;
};

}  // namespace

std::shared_ptr<const Adjacency> read_graph(const std::string& path) {
  EdgeReader reader(path);
  // Each core asks for the same file, which may take a minute and a gigabyte to read. A graph
  // never changes, so no result can tell that they share one.
  using Version = std::tuple<std::string, uintmax_t, std::filesystem::file_time_type>;
  thread_local Version latest_version;
  thread_local std::weak_ptr<const Adjacency> latest_graph;

  std::error_code ignored;
  const Version version{path, std::filesystem::file_size(path, ignored),
                        std::filesystem::last_write_time(path, ignored)};
  std::shared_ptr<const Adjacency> graph = latest_graph.lock();
  if (!graph || version != latest_version) {
    latest_graph = graph = std::make_shared<ListedGraph>(read_numbered(reader));
    latest_version = version;
  }
  return graph;
}

}  // namespace secnvm::irregular
