// The transactions of a container: a structure whose items come and go, and which may start filled.
// Beside what a TransactionSource needs, it has:
//   void fill(Transaction&);  // inserts the items that it starts with
//   uint64_t items() const;
#pragma once

#include "workloads/transactions/fill.h"
#include "workloads/transactions/transaction_workload.h"

namespace secnvm {

inline const Statistic items_inserted = workload_section.sum(
    "workload.inserts", "items", "Items that transactions added to the maps or the queues.");
inline const Statistic items_deleted = workload_section.sum(
    "workload.deletes", "items", "Items that transactions removed from the maps or the queues.");
inline const Statistic items_at_the_end = workload_section.sum(
    "workload.items", "items", "Items in the maps or the queues after the last transaction.");

template <class Container>
class ContainerSource final : public TransactionSource<Container> {
  using Base = TransactionSource<Container>;

 public:
  explicit ContainerSource(const Plan& plan) : Base(plan), fill_(plan.prefill_bytes != 0) {}

  [[nodiscard]] bool filling() const override { return !fill_.finished(); }
  [[nodiscard]] bool warming_up() const override { return filling() || Base::warming_up(); }

  bool next(Batch& batch) override {
    if (filling()) {
      if (fill_.waiting()) build();
      fill_.next(transaction().memory(), batch);
      return true;
    }
    const uint64_t before = structure().items();
    if (!Base::next(batch)) return false;
    const uint64_t after = structure().items();
    if (after != before) tally_.add(after > before ? items_inserted : items_deleted);
    if (Base::finished()) tally_.add(items_at_the_end, after);
    return true;
  }

  void serialize(Archive& archive) override {
    Base::serialize(archive);
    archive(fill_);
  }

 private:
  using Base::structure;
  using Base::transaction;

  // Not in the constructor: a source is also made to check settings, or to load a saved state.
  void build() {
    transaction().directly([&] { structure().fill(transaction()); });
    fill_.start(transaction().memory().image());
  }

  Fill fill_;
  Tally tally_;
};

template <class Container, class ContainerModel>
using ContainerWorkload =
    CheckedWorkload<ContainerSource<Container>, ContainerModel, Plan::Items::come_and_go>;

}  // namespace secnvm
