// A memory of fixed latency that records its requests, and misbehaves when told to.
#include <unordered_map>

#include "front_end/rig.h"
#include "kernel/machine.h"
#include "kernel/random.h"

namespace secnvm {
namespace {

using namespace std::chrono_literals;

Section fake_section;
const Interval fake_jitter{fake_section, "fake.jitter", "0ps",
                           "0ps",        "1ms",         "Up to this is added to each latency."};
const Choice fake_fault{fake_section,
                        "fake.fault",
                        "none",
                        "How it misbehaves.",
                        {{"none", "It does not."},
                         {"flip", "Reads come back with a bit flipped."},
                         {"forget", "Writes are acknowledged and dropped."},
                         {"mute", "Writes are never acknowledged."}}};

class FakeMemory final : public Unit {
 public:
  explicit FakeMemory(const Settings& settings)
      : map_(settings),
        channel_(channel_index(settings)),
        jitter_(fake_jitter(settings)),
        fault_(fake_fault(settings)) {}

 private:
  void on_message(Port port, Message& message) override {
    const Time extra(random_.below(jitter_.count() + 1));
    dispatch(
        message,
        [&](ReadRequest& read) {
          rig::requests_seen().push_back({now(), channel_, read.address.value, {}});
          Block data = blocks_.try_emplace(read.address, map_.block_bytes()).first->second;
          if (fault_ == "flip") data[data.size() - 1] ^= 1;
          send(port, ReadResponse{read.ticket, data}, 100ns + extra);
        },
        [&](PersistBarrier) { ++epoch_; },
        [&](WriteRequest& write) {
          rig::requests_seen().push_back(
              {now(), channel_, write.address.value, write.data, epoch_});
          if (fault_ != "forget") blocks_[write.address] = write.data;
          if (fault_ != "mute") send(port, WriteAck{write.ticket}, 200ns + extra);
        });
  }

  void serialize_state(Archive& archive) override { archive(blocks_, random_, epoch_); }

  const AddressMap map_;
  const uint64_t channel_;
  const Time jitter_;
  const std::string fault_;
  std::unordered_map<Address, Block> blocks_;
  Random random_;
  uint64_t epoch_ = 0;
};

const bool registered =
    register_unit<FakeMemory>("FakeMemory", "Stands in for a controller in the front end's tests.",
                              {{"front_end", PortSpec::Links::numbered, "To each core group."}},
                              {&machine_section, &channel_section, &fake_section});

}  // namespace
}  // namespace secnvm
