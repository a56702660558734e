#include "kernel/sparse_blocks.h"

namespace secnvm {

Block SparseBlocks::read(BlockNumber block) const {
  const uint8_t* stored = find(block);
  return stored != nullptr ? Block(stored, block_bytes()) : Block(block_bytes());
}

void SparseBlocks::write(BlockNumber block, const Block& contents) {
  ensure(contents.size() == block_bytes(), "a stored block has the machine's block size");
  std::memcpy(touch(block), contents.data(), block_bytes());
}

std::vector<BlockNumber> SparseBlocks::written(BlockNumber first, BlockNumber end) const {
  std::vector<BlockNumber> blocks;
  slots_.for_each_block([&](BlockNumber block) {
    if (!(block < first) && block < end) blocks.push_back(block);
  });
  std::sort(blocks.begin(), blocks.end());
  return blocks;
}

}  // namespace secnvm
