// Places a netlist on a square grid by simulated annealing, in the manner of PARSEC's canneal. The
// graph's vertices are the elements and its edges the wires. An element holds the number of its
// site, at first its own number, and the side array holds each site's column and row.
#include <algorithm>
#include <cmath>

#include "workloads/irregular/graph_workload.h"

namespace secnvm::irregular {
namespace {

class Placement {
 public:
  explicit Placement(StoredGraph& graph)
      : graph_(graph),
        width_(static_cast<uint64_t>(std::ceil(std::sqrt(static_cast<double>(graph.vertices()))))) {
  }

  [[nodiscard]] uint64_t width() const { return width_; }

  Word site_of(Word element) {
    return graph_.heap().load(StoredGraph::field(element, site_field), element.value);
  }

  void move(Word element, Word site) {
    graph_.heap().store(StoredGraph::field(element, site_field), element.value, site.value);
  }

  Word position_of(Word site) {
    return graph_.heap().load_constant(graph_.side(site),
                                       site.value / width_ << row_shift | site.value % width_);
  }

  // How much longer the element's wires get if it takes its partner's position.
  int64_t lengthening(Word element, Word partner, Word from, Word to) {
    int64_t change = 0;
    graph_.for_each_group_of_neighbours(element, [&](std::vector<Word>& group) {
      // A wire between the two, or from one to itself, keeps its length.
      const auto moves_too = [&](Word end) {
        return end.value == element.value || end.value == partner.value;
      };
      group.erase(std::remove_if(group.begin(), group.end(), moves_too), group.end());
      for (Word& neighbour : group) neighbour = site_of(neighbour);
      for (const Word site : group) {
        const Word position = position_of(site);
        graph_.heap().compute(instructions_per_wire);
        change += distance(position, to) - distance(position, from);
      }
    });
    return change;
  }

 private:
  static constexpr Field site_field = Field::first_property;
  static constexpr unsigned row_shift = 32;
  static constexpr uint32_t instructions_per_wire = 12;

  static int64_t distance(Word a, Word b) {
    const auto row = [](Word position) {
      return static_cast<int64_t>(position.value >> row_shift);
    };
    const auto column = [](Word position) {
      return int64_t{static_cast<uint32_t>(position.value)};
    };
    return std::abs(row(a) - row(b)) + std::abs(column(a) - column(b));
  }

  StoredGraph& graph_;
  uint64_t width_;
};

class Annealing {
 public:
  void step(StoredGraph& graph, uint64_t operation, Random& random) {
    Placement placement(graph);
    if (operation % graph.vertices() == 0) {
      temperature_ = temperature_ == 0 ? placement.width() : temperature_ / 2;
    }
    // As in canneal, one of the two elements is kept from the try before.
    const Word first{latest_};
    latest_ = random.below(graph.vertices());
    const Word second{latest_};

    const Word first_site = placement.site_of(first);
    const Word second_site = placement.site_of(second);
    const Word first_position = placement.position_of(first_site);
    const Word second_position = placement.position_of(second_site);
    int64_t change = placement.lengthening(first, second, first_position, second_position);
    change += placement.lengthening(second, first, second_position, first_position);
    // Metropolis's rule needs std::exp, which platforms round differently. Here the chance of a
    // change for the worse falls in a straight line, to none above the temperature.
    if (change > static_cast<int64_t>(random.below(temperature_ + 1))) return;
    placement.move(first, second_site);
    placement.move(second, first_site);
  }

 private:
  uint64_t temperature_ = 0;
  uint64_t latest_ = 0;
};

const bool registered = workload.add<GraphWorkload<Annealing>>(
    "anneal",
    "Places a netlist by random swaps, with no flushes. A stand-in for PARSEC's canneal.");

}  // namespace
}  // namespace secnvm::irregular
