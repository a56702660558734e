#include "traces/binary/trace_writer.h"

#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "files/little_endian.h"
#include "kernel/errors.h"

namespace secnvm {

TraceWriter::TraceWriter(std::string path, const TraceOrigin& origin)
    : path_(std::move(path)),
      file_(path_, std::ios::binary),
      compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      records_(binary_trace::most_record_bytes_in_chunk),
      frame_(ZSTD_compressBound(records_.size())) {
  check_file();
  if (!compressor_) throw std::bad_alloc();
  uint32_t flags = 0;
  if (origin.addresses == Addresses::virtual_pages) flags |= binary_trace::virtual_flag;
  if (origin.level == Level::below_caches) flags |= binary_trace::below_caches_flag;
  std::string header(binary_trace::magic);
  append_little_endian(header, binary_trace::version);
  append_little_endian(header, flags);
  append_little_endian(header, origin.recording);
  append_little_endian(header, origin.thread);
  write_checked(header);
}

void TraceWriter::load(uint64_t address, uint32_t size) {
  put_access(binary_trace::Kind::load, address, size);
}

void TraceWriter::store(uint64_t address, uint32_t size, const uint8_t* data) {
  if (data == nullptr) return put_access(binary_trace::Kind::store, address, size);
  put_access(binary_trace::Kind::store_with_data, address, size);
  std::memcpy(&records_[used_], data, size);
  used_ += size;
}

void TraceWriter::flush(uint64_t address) {
  begin_record(binary_trace::Kind::flush);
  put_address(address);
}

void TraceWriter::fence() { begin_record(binary_trace::Kind::fence); }

void TraceWriter::mark(RangeKind kind, uint64_t first, uint64_t end) {
  ensure(first < end, "a marked range is not empty");
  begin_record(kind == RangeKind::stack ? binary_trace::Kind::stack_range
                                        : binary_trace::Kind::persistent_range);
  put_number(first);
  put_number(end);
}

void TraceWriter::finish() {
  if (uncounted_ > 0) begin_record(binary_trace::Kind::instructions);
  if (used_ > 0) end_chunk();
  write_chunk({});
  file_.close();
  check_file();
}

void TraceWriter::begin_record(binary_trace::Kind kind, unsigned size_code) {
  constexpr size_t longest_record = 32 + largest_access;
  if (used_ > binary_trace::most_record_bytes_in_chunk - longest_record) end_chunk();
  const unsigned count_code = std::min(uncounted_, binary_trace::count_follows);
  records_[used_++] =
      static_cast<uint8_t>(static_cast<unsigned>(kind) | size_code << binary_trace::size_shift |
                           count_code << binary_trace::count_shift);
  if (count_code == binary_trace::count_follows) put_number(uncounted_);
  uncounted_ = 0;
}

void TraceWriter::put_access(binary_trace::Kind kind, uint64_t address, uint32_t size) {
  if (size == 0 || size > largest_access) ensure(false, "an access has 1 to 4096 bytes");
  const bool power_of_two = (size & (size - 1)) == 0;
  const unsigned size_code =
      power_of_two ? std::min<unsigned>(__builtin_ctz(size), binary_trace::size_follows)
                   : binary_trace::size_follows;
  begin_record(kind, size_code);
  if (size_code == binary_trace::size_follows) put_number(size);
  put_address(address);
}

void TraceWriter::put_address(uint64_t address) {
  put_number(binary_trace::fold_sign(address - last_address_));
  last_address_ = address;
}

void TraceWriter::put_number(uint64_t number) {
  uint8_t* const start = records_.data();
  uint8_t* next = start + used_;
  for (; number >= 0x80; number >>= 7) *next++ = static_cast<uint8_t>(number | 0x80);
  *next++ = static_cast<uint8_t>(number);
  used_ = next - start;
}

void TraceWriter::end_chunk() {
  constexpr int fastest_usual_level = 1;
  const size_t length = ZSTD_compressCCtx(compressor_.get(), frame_.data(), frame_.size(),
                                          records_.data(), used_, fastest_usual_level);
  ensure(ZSTD_isError(length) == 0, "a chunk compresses within zstd's bound");
  write_chunk({frame_.data(), length});
  used_ = 0;
  last_address_ = 0;
}

void TraceWriter::write_chunk(std::string_view frame) {
  std::string chunk;
  append_little_endian(chunk, static_cast<uint32_t>(frame.size()));
  chunk += frame;
  write_checked(std::move(chunk));
}

void TraceWriter::write_checked(std::string bytes) {
  checksum_ = binary_trace::checksum(checksum_, bytes);
  append_little_endian(bytes, checksum_);
  file_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  check_file();
}

void TraceWriter::check_file() const {
  if (file_) return;
  throw InputError("trace '" + path_ +
                   "' cannot be written: " + std::generic_category().message(errno));
}

}  // namespace secnvm
