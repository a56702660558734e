#include "journal/journal.h"

#include "kernel/warm_state.h"

namespace secnvm {
namespace {

constexpr RecordFormat journal_format{"journal", 1};
constexpr uint64_t most_items = 4096;

}  // namespace

void JournalWriter::open() {
  if (!file_.enabled()) return;
  file_.create(journal_format);
  settings_.erase(warm_state.key());  // The journal will outlive that folder.
  file_.word(settings_.size());
  for (const auto& [key, value] : settings_) {
    file_.text(key);
    file_.text(value);
  }
}

void JournalWriter::append(Time time, const Commit& commit) {
  if (!file_.enabled()) return;
  file_.word(time.count());
  file_.word(commit.blocks.size());
  for (const BlockWrite& write : commit.blocks) {
    file_.word(write.block.value);
    file_.word(static_cast<uint64_t>(write.kind));
    file_.bytes(write.contents.data(), write.contents.size());
    file_.word(write.co_located.mac.size());
    file_.bytes(write.co_located.mac.data(), write.co_located.mac.size());
    file_.word(write.co_located.check_bits);
  }
  file_.word(commit.registers.size());
  for (const auto& [target, value] : commit.registers) {
    file_.word(static_cast<uint64_t>(target.file));
    file_.word(target.index);
    file_.word(value);
  }
  file_.word(commit.inside_epoch ? 1 : 0);
  file_.word(commit.pad ? 1 : 0);
  if (commit.pad) {
    file_.word(commit.pad->block.value);
    file_.word(commit.pad->counter);
  }
}

void JournalWriter::append_start(const DurableImage& image,
                                 const std::function<BlockKind(BlockNumber)>& kind_of) {
  Commit commit;
  commit.inside_epoch = true;
  const auto pass_on_if_full = [&] {
    if (commit.blocks.size() < most_items && commit.registers.size() < most_items) return;
    append({}, commit);
    commit.blocks.clear();
    commit.registers.clear();
  };
  for (const BlockNumber block : image.written({0}, {UINT64_MAX})) {
    commit.blocks.push_back({block, kind_of(block), image.read(block), image.co_located(block)});
    pass_on_if_full();
  }
  for (const RegisterWrite& word : image.own_registers()) {
    commit.registers.push_back(word);
    pass_on_if_full();
  }
  commit.inside_epoch = false;
  append({}, commit);
}

JournalReader::JournalReader(std::string path) : file_(std::move(path), journal_format) {
  for (uint64_t left = file_.word_up_to(most_items); left > 0; --left) {
    const std::string key = file_.text();
    settings_[key] = file_.text();
  }
  block_bytes_ = AddressMap(settings_).block_bytes();
}

std::optional<JournalEntry> JournalReader::next() {
  if (file_.at_end()) return {};
  JournalEntry entry{Time(file_.word_up_to(INT64_MAX)), {}};
  Commit& commit = entry.commit;
  commit.blocks.resize(file_.word_up_to(most_items), {{}, {}, Block(block_bytes_)});
  for (BlockWrite& write : commit.blocks) {
    write.block = {file_.word()};
    write.kind = static_cast<BlockKind>(
        file_.word_up_to(static_cast<uint64_t>(block_kinds().rbegin()->first)));
    file_.bytes(write.contents.data(), block_bytes_);
    write.co_located.mac = Mac(file_.word_up_to(block_bytes_ / macs_per_block));
    file_.bytes(write.co_located.mac.data(), write.co_located.mac.size());
    write.co_located.check_bits = file_.word();
  }
  commit.registers.resize(file_.word_up_to(most_items));
  for (auto& [target, value] : commit.registers) {
    target.file = static_cast<Register::File>(file_.word_up_to(UINT8_MAX));
    target.index = file_.word_up_to(Register::words_in_a_file - 1);
    value = file_.word();
  }
  commit.inside_epoch = file_.word_up_to(1) == 1;
  if (file_.word_up_to(1) == 1) commit.pad = {{file_.word()}, file_.word()};
  return entry;
}

DurableImage boot_image(const Settings& settings) {
  const size_t bytes_each = AddressMap(settings).block_bytes();
  DurableImage image(bytes_each);
  const std::string path = path_for_channel(boot_journal(settings), settings);
  if (path.empty()) return image;
  JournalReader journal(path);
  if (AddressMap(journal.settings()).block_bytes() != bytes_each) {
    boot_journal.refuse(settings, "it was written with another block_bytes");
  }
  while (const std::optional<JournalEntry> entry = journal.next()) image.apply(entry->commit);
  return image;
}

DurableImage warm_image(const Settings& settings) {
  DurableImage image(AddressMap(settings).block_bytes());
  StateFile(settings, "nvm").load(image);
  return image;
}

}  // namespace secnvm
