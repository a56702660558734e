// Runs one channel's real engine, updater, cache and PUB on one request at a time, over a memory
// that stands in for the queue and the device.
//
// It delivers events by urgency and not by time, which is a timing that some machine could have:
// the one that the walk (warming/tree_walk.h) assumes. So the two must agree exactly.
#pragma once

#include <list>

#include "kernel/durable_image.h"
#include "kernel/unit_type.h"
#include "policies/scheme.h"

namespace secnvm::warming {

class LockstepHost {
 public:
  struct MadeMac {
    BlockNumber data;
    uint64_t counter = 0;
    Mac mac;
  };

  // It starts from the settings' warm state, if they name one.
  explicit LockstepHost(const Settings& settings);
  LockstepHost(const LockstepHost&) = delete;
  LockstepHost& operator=(const LockstepHost&) = delete;
  ~LockstepHost();

  // Each returns once nothing more can happen. A read gives nothing after an alarm.
  std::optional<Block> read(Address address);
  void write(Address address, const Block& plaintext);
  void shut_down();

  [[nodiscard]] const DurableImage& image() const { return image_; }
  [[nodiscard]] Statistics statistics() const;
  // In order.
  [[nodiscard]] const std::vector<MadeMac>& macs() const { return macs_; }
  // The blocks that were looked up, evicted, read and written since the last call, in order.
  std::vector<BlockNumber> take_transcript() { return std::exchange(transcript_, {}); }

 private:
  class Seat;

  // The most urgent first.
  enum class Urgency : uint8_t {
    at_once,
    overflow_place,
    updater_timer,
    acknowledgement,
    cache_answer,
    metadata,  // The highest block first.
    pub_block,
    from_engine
  };
  struct Event {
    Urgency urgency;
    Seat* to;
    Port port;
    std::variant<Message, std::pair<Timer, Time>> content;
  };

  void route(Seat& from, const std::string& port, Message message);
  void serve(Seat& from, const std::string& port, Message& message);
  void post(Urgency urgency, Seat& to, const std::string& port, Message message);
  void run();

  const Scheme scheme_;
  DurableImage image_;
  Statistics memory_statistics_;
  std::unique_ptr<Seat> engine_;
  std::unique_ptr<Seat> updater_;
  std::unique_ptr<Seat> cache_;
  std::unique_ptr<Seat> pub_;

  std::list<Event> events_;
  Time now_{};
  std::optional<Message> answer_;
  BlockNumber being_written_;
  std::vector<MadeMac> macs_;
  std::vector<BlockNumber> transcript_;
};

}  // namespace secnvm::warming
