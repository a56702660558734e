#include "traces/trace_batch.h"

namespace secnvm {

void TraceBatch::instructions(uint32_t count) {
  if (count == 0) return;
  counts_.instructions += count;
  if (batch_.ends_in_compute() && count <= UINT32_MAX - batch_.operations.back().size) {
    batch_.operations.back().size += count;
  } else {
    Operation operation;
    operation.size = count;
    add(operation, Role::instruction);
  }
}

void TraceBatch::load(uint64_t address, uint32_t size) {
  add_access(Operation::Kind::load, address, size, nullptr);
}

void TraceBatch::store(uint64_t address, uint32_t size, const uint8_t* data) {
  add_access(Operation::Kind::store, address, size, data);
}

void TraceBatch::flush(uint64_t address) {
  ++counts_.flushes;
  add_access(Operation::Kind::flush, address, 1, nullptr);
}

void TraceBatch::fence() {
  Operation operation;
  operation.kind = Operation::Kind::fence;
  add(operation, count_operation());
}

void TraceBatch::mark(RangeKind kind, uint64_t first, uint64_t end) {
  if (kind == RangeKind::stack) return space_.add_stack(first, end);
  space_.add_persistent(first, end);
}

void TraceBatch::add_access(Operation::Kind kind, uint64_t address, uint32_t size,
                            const uint8_t* data) {
  Role role = count_operation();
  const auto data_at = static_cast<uint32_t>(batch_.bytes.size());
  if (data != nullptr) batch_.bytes.insert(batch_.bytes.end(), data, data + size);
  for (uint32_t done = 0; done < size; role = Role::rest_of_access) {
    const AddressSpace::Extent extent = space_.locate(address + done, size - done);
    const uint32_t bytes_at = data == nullptr ? Operation::no_bytes : data_at + done;
    add({kind, false, extent.size, bytes_at, extent.address, space_.on_stack(address)}, role);
    done += extent.size;
  }
}

// An instruction's first operation takes its place.
Role TraceBatch::count_operation() {
  ++counts_.operations;
  if (!batch_.ends_in_compute()) return Role::further_access;
  if (--batch_.operations.back().size == 0) {
    batch_.operations.pop_back();
    roles_.pop_back();
  }
  return Role::instruction;
}

void TraceBatch::add(const Operation& operation, Role role) {
  batch_.operations.push_back(operation);
  roles_.push_back(role);
}

}  // namespace secnvm
