// Unpacks gzip, xz or zstd data piece by piece. Several streams in a row read as one.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace secnvm {

class Decompressor {
 public:
  struct Step {
    size_t consumed = 0;
    size_t produced = 0;
    // The data could end here.
    bool whole = false;
    // Why the data is corrupt, or null.
    const char* fault = nullptr;
  };

  // For a file that starts so. Null if it is not compressed.
  static std::unique_ptr<Decompressor> for_file(std::string_view start);

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  // Empty input means that the file has ended.
  virtual Step step(std::string_view input, char* output, size_t room) = 0;
};

}  // namespace secnvm
