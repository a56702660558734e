// Judges what a crash left of one core's heap: the undo log must roll back, and the structure must
// be valid and hold exactly what the committed transactions put there.
//
// A heap whose fill is not marked as complete passes only if no transaction has begun. Of an array
// and of hash buckets, only what the fill or a transaction can have written is looked at.
#pragma once

#include <memory>
#include <string>

#include "workloads/transactions/log_recovery.h"

namespace secnvm {

// What a structure should hold, kept in a standard container. It starts with the fill.
class Model {
 public:
  virtual ~Model() = default;

  // Applies the next transaction.
  virtual void advance() = 0;
  // Throws an Inconsistency unless the heap holds a valid structure with the same contents.
  virtual void compare(RecoveredHeap& heap) const = 0;
};

class CrashChecker {
 public:
  struct Verdict {
    // By the log, warm-up included. The caller knows how many it must be at least.
    uint64_t committed = 0;
    bool rolled_back = false;
    // In words; empty if all is well.
    std::string failure;
  };
  using MakeModel = std::unique_ptr<Model> (*)(const Plan&);

  CrashChecker(const Plan& plan, MakeModel make_model) : plan_(plan), make_model_(make_model) {}

  [[nodiscard]] const Heap& heap() const { return plan_.heap; }
  [[nodiscard]] uint64_t transactions() const { return plan_.progress.total(); }

  // Takes time in proportion to the items stored. The model carries on from the last call, and
  // starts again only if fewer transactions have committed.
  Verdict check(const BlockReader& reader);

 private:
  [[nodiscard]] bool is_being_filled(RecoveredHeap& heap, const LogState& log) const;
  void replay_to(uint64_t committed);

  Plan plan_;
  MakeModel make_model_;
  std::unique_ptr<Model> model_;  // made when it is first needed, since a fill may be large
  uint64_t replayed_ = 0;
};

class CheckableWorkload : public Workload {
 public:
  [[nodiscard]] virtual std::unique_ptr<CrashChecker> checker(const Settings& settings,
                                                              uint64_t core,
                                                              uint64_t cores) const = 0;
};

// Null for a workload without transactions.
std::unique_ptr<CrashChecker> make_crash_checker(const Settings& settings, uint64_t core,
                                                 uint64_t cores);

}  // namespace secnvm
