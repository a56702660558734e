#include "files/decompressor.h"

#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include "files/fields.h"

namespace secnvm {
namespace {

// A header can ask for any amount of memory. No usual setting of xz or zstd needs more.
constexpr int largest_window_bits = 31;

class Gzip final : public Decompressor {
 public:
  Gzip() {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  [[nodiscard]] std::string name() const override { return "gzip"; }

  Step step(std::string_view input, char* output, size_t room) override {
    if (whole_ && input.empty()) return {0, 0, true};
    if (whole_) inflateReset(&stream_);
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output);
    stream_.avail_out = static_cast<uInt>(room);
    const int status = inflate(&stream_, Z_NO_FLUSH);
    whole_ = status == Z_STREAM_END;
    const bool fine = whole_ || status == Z_OK || status == Z_BUF_ERROR;
    return {input.size() - stream_.avail_in, room - stream_.avail_out, whole_,
            fine ? nullptr : zError(status)};
  }

 private:
  z_stream stream_{};
  bool whole_ = false;
};

class Xz final : public Decompressor {
 public:
  Xz() {
    if (lzma_stream_decoder(&stream_, uint64_t{1} << largest_window_bits, LZMA_CONCATENATED) !=
        LZMA_OK) {
      throw std::bad_alloc();
    }
  }
  ~Xz() override { lzma_end(&stream_); }

  [[nodiscard]] std::string name() const override { return "xz"; }

  Step step(std::string_view input, char* output, size_t room) override {
    stream_.next_in = reinterpret_cast<const uint8_t*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = reinterpret_cast<uint8_t*>(output);
    stream_.avail_out = room;
    const lzma_ret status = lzma_code(&stream_, input.empty() ? LZMA_FINISH : LZMA_RUN);
    const bool whole = status == LZMA_STREAM_END;
    const bool fine = whole || status == LZMA_OK || status == LZMA_BUF_ERROR;
    return {input.size() - stream_.avail_in, room - stream_.avail_out, whole,
            fine ? nullptr : "data error"};
  }

 private:
  lzma_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  Zstd() : context_(ZSTD_createDCtx()) {
    if (context_ == nullptr) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, largest_window_bits);
  }
  ~Zstd() override { ZSTD_freeDCtx(context_); }

  [[nodiscard]] std::string name() const override { return "zstd"; }

  Step step(std::string_view input, char* output, size_t room) override {
    if (whole_ && input.empty()) return {0, 0, true};
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer into{output, room, 0};
    const size_t status = ZSTD_decompressStream(context_, &into, &from);
    whole_ = status == 0;
    return {from.pos, into.pos, whole_,
            ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

 private:
  ZSTD_DCtx* context_;
  bool whole_ = false;
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::for_file(std::string_view start) {
  using namespace std::string_view_literals;
  if (starts_with(start, "\x1f\x8b\x08")) return std::make_unique<Gzip>();
  if (starts_with(start, "\xfd\x37zXZ\0"sv)) return std::make_unique<Xz>();
  // pzstd starts with a frame that is there to be skipped.
  if (starts_with(start, "\x28\xb5\x2f\xfd") || starts_with(start, "\x50\x2a\x4d\x18")) {
    return std::make_unique<Zstd>();
  }
  return nullptr;
}

}  // namespace secnvm
