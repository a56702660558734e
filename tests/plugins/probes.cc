// A choice called "probe" on the axes that the examples leave out. Each adds a weight, which is a
// parameter in its axis's section, to a statistic whenever it is asked.
#include <map>

#include "kernel/tally.h"
#include "partial_update_buffer/eviction_rule.h"
#include "policies/check_bits/check_bits.h"
#include "policies/grouping/grouping.h"
#include "policies/persistence/persistence.h"
#include "policies/replacement/replacement.h"
#include "policies/schedule/schedule.h"
#include "traces/text_format.h"

namespace secnvm {
namespace {

struct Declared {
  Declared(Section& section, const std::string& name)
      : weight(section, "probe." + name + "_weight", "1", "1", "9", "What a call counts for."),
        calls(section.sum("probe." + name, "calls", "Calls, by their weight.")) {}

  Count weight;
  Statistic calls;
};

const Declared changes{policy_section, "changes"};
const Declared bookings{policy_section, "bookings"};
const Declared commits{policy_section, "commits"};
const Declared checks{policy_section, "checks"};
const Declared evictions{pub::eviction_rule_section, "evictions"};
const Declared lines{trace_section, "lines"};
const Declared misplaced{policy_section, "misplaced"};

template <class Interface, const Declared& declared>
class Probe : public Interface {
 public:
  explicit Probe(const Settings& settings) : weight_(declared.weight(settings)) {}

 protected:
  void count() const { tally_.add(declared.calls, weight_); }

 private:
  uint64_t weight_;
  Tally tally_;
};

class EveryThirdChange final : public Probe<Persistence, changes> {
 public:
  using Probe::Probe;
  Action on_change(const MetadataChange& change) override {
    count();
    return ++changes_[change.block.value] % 3 == 0 ? Action::write_block : Action::keep_dirty;
  }
  [[nodiscard]] bool durable() const override { return false; }
  void serialize(Archive& archive) override { archive(changes_); }

 private:
  std::map<uint64_t, uint64_t> changes_;
};

// Needs a PUB, as Thoth's does, but has another name and no recovery.
class Logging final : public Persistence {
 public:
  Action on_change(const MetadataChange& change) override {
    return change.overflowed ? Action::write_block : Action::keep_dirty;
  }
  [[nodiscard]] bool durable() const override { return true; }
  [[nodiscard]] bool logs_partial_updates() const override { return true; }
};

class Slowing final : public Probe<Schedule, bookings> {
 public:
  using Probe::Probe;
  Booking book(Time now, const TreeUpdate& /*update*/) override {
    count();
    delay_ += Time(10);
    return {now + delay_, {}};
  }
  void serialize(Archive& archive) override { archive(delay_); }

 private:
  Time delay_{};
};

class Whole final : public Probe<Grouping, commits> {
 public:
  using Probe::Probe;
  [[nodiscard]] Contract contract() const override { return Contract::any_instant; }
  [[nodiscard]] std::optional<Commit> split_off_first(Commit& /*commit*/) const override {
    count();
    return {};
  }
};

class Constant final : public Probe<CheckBits, checks> {
 public:
  using Probe::Probe;
  [[nodiscard]] uint64_t compute(const Block& /*plaintext*/, BlockNumber /*block*/,
                                 uint64_t /*counter*/) const override {
    count();
    return 1;
  }
};

class Always final : public Probe<pub::EvictionRule, evictions> {
 public:
  using Probe::Probe;
  [[nodiscard]] bool must_persist(bool /*status*/, const CopyState& /*copy*/) const override {
    count();
    return true;
  }
};

// Each line is "persist" and a hexadecimal address.
class Persists final : public Probe<TextFormat, lines> {
 public:
  using Probe::Probe;
  [[nodiscard]] TraceOrigin origin() const override { return {}; }

 private:
  [[nodiscard]] bool recognises_line(std::string_view line) const override {
    return Fields(line).next() == "persist";
  }
  void read_line(std::string_view line, TraceSink& sink) override {
    count();
    Fields fields(line);
    fields.next();
    const uint64_t address = hex_in(fields.next());
    sink.instructions(1);
    sink.store(address, 8, nullptr);
    sink.flush(address);
    sink.fence();
  }
};

class Misplaced final : public Probe<Replacement, misplaced> {
 public:
  using Probe::Probe;
  const CacheWay* victim(const CacheWay* first, const CacheWay* /*end*/) override { return first; }
};

const bool registered = add_persistence<EveryThirdChange>("probe", "At a block's third change.") &&
                        add_persistence<Logging>("logging", "As entries in a PUB.") &&
                        schedule_axis.add<Slowing>("probe", "Each update takes longer.") &&
                        grouping_axis.add<Whole>("probe", "As whole.") &&
                        check_bits_axis.add<Constant>("probe", "Always 1.") &&
                        pub::eviction_rule_axis.add<Always>("probe", "Always.") &&
                        trace_format.add<Persists>("probe", "A persist on each line.") &&
                        replacement_axis.add<Misplaced>("probe", "Reads another section's key.");

}  // namespace
}  // namespace secnvm
