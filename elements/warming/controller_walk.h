// The second stage of the functional warm-up: every channel takes its share of the requests.
#pragma once

#include <deque>

#include "warming/channel_walk.h"
#include "warming/request_stream.h"

namespace secnvm::warming {

class ControllerWalk {
 public:
  // From the state that save() left in `folder`, or with none from the start.
  ControllerWalk(const Settings& settings, const std::string& folder);

  void take(const Requests& requests);
  // Before save() or hand_over(), and so wherever either could come.
  void come_to_rest();
  // Since the start. Its writes are those of commits, before a queue has merged any.
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }
  // As a mean over the channels.
  [[nodiscard]] double pub_turnovers();
  [[nodiscard]] uint64_t pages_written() const;

  void save(const std::string& folder);

  struct HandOver {
    uint64_t core_groups = 1;
    bool to_empty_caches = false;
    bool keeps_plaintext = false;
  };
  // Adds the channels' files to a folder that has those of the front end. This ends the walk.
  void hand_over(const std::string& folder, const HandOver& how);

 private:
  const AddressMap map_;
  Statistics statistics_;
  std::deque<ChannelWalk> channels_;
};

}  // namespace secnvm::warming
