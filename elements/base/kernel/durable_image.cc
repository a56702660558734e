#include "kernel/durable_image.h"

#include <iterator>

namespace secnvm {
namespace {

BlockNumber number_of(Register word) {
  return {static_cast<uint64_t>(word.file) * Register::words_in_a_file + word.index};
}

}  // namespace

DurableImage DurableImage::over(const DurableImage& base) {
  DurableImage image(base.blocks_.block_bytes());
  image.base_ = &base;
  return image;
}

void DurableImage::apply(const Commit& commit) {
  for (const BlockWrite& block : commit.blocks) write(block);
  for (const RegisterWrite& word : commit.registers) write(word);
}

void DurableImage::write(const RegisterWrite& write) {
  ensure(write.target.index < Register::words_in_a_file, "a file of registers has 2^56 words");
  const uint32_t slot = set_.find_or_add(number_of(write.target));
  slot < registers_.size() ? void(registers_[slot].value = write.value)
                           : registers_.push_back(write);
}

void DurableImage::write(const BlockWrite& write) {
  blocks_.write(write.block, write.contents);
  if (write.co_located.empty() && co_located(write.block).empty()) return;
  const uint32_t slot = tagged_.find_or_add(write.block);
  if (slot == co_located_.size()) co_located_.emplace_back();
  co_located_[slot] = write.co_located;
}

Tags DurableImage::co_located(BlockNumber block) const {
  for (const DurableImage* image = this; image != nullptr; image = image->base_) {
    if (image->tagged_.empty()) continue;
    const uint32_t slot = image->tagged_.find(block);
    if (slot != BlockIndex::no_slot) return image->co_located_[slot];
  }
  return {};
}

Block DurableImage::read(BlockNumber block) const {
  for (const DurableImage* image = this; image != nullptr; image = image->base_) {
    if (const uint8_t* stored = image->blocks_.find(block)) return {stored, blocks_.block_bytes()};
  }
  return Block(blocks_.block_bytes());
}

uint64_t DurableImage::read(Register source) const {
  for (const DurableImage* image = this; image != nullptr; image = image->base_) {
    const uint32_t slot = image->set_.find(number_of(source));
    if (slot != BlockIndex::no_slot) return image->registers_[slot].value;
  }
  return 0;
}

std::set<uint64_t> DurableImage::nonzero(Register::File file) const {
  std::set<uint64_t> indices = base_ != nullptr ? base_->nonzero(file) : std::set<uint64_t>();
  for (const auto& [word, value] : registers_) {
    if (word.file != file) continue;
    value != 0 ? void(indices.insert(word.index)) : void(indices.erase(word.index));
  }
  return indices;
}

std::vector<BlockNumber> DurableImage::written(BlockNumber first, BlockNumber end) const {
  std::vector<BlockNumber> all;
  for (const DurableImage* image = this; image != nullptr; image = image->base_) {
    const std::vector<BlockNumber> own = image->blocks_.written(first, end);
    std::vector<BlockNumber> both;
    std::set_union(all.begin(), all.end(), own.begin(), own.end(), std::back_inserter(both));
    all = std::move(both);
  }
  return all;
}

}  // namespace secnvm
