// Messages and timers as SST events. They are packed only to cross ranks or enter a checkpoint.
#pragma once

// clang-format off
#include <sst/core/sst_config.h>  // SST wants it first.
#include <sst/core/event.h>
// clang-format on

#include "kernel/host.h"

namespace secnvm {

using Serializer = SST::Core::Serialization::serializer;

// Takes the fields through SST's serializer as one run of bytes.
template <class... Fields>
void serialize_archived(Serializer& ser, Fields&... fields) {
  if (ser.mode() == Serializer::MAP) return;  // SST's debugger cannot look into an Archive.
  std::string bytes;
  if (ser.mode() == Serializer::UNPACK) {
    SST_SER(bytes);
    Archive loaded({bytes.begin(), bytes.end()});
    loaded(fields...);
  } else {
    Archive saved;
    saved(fields...);
    const std::vector<uint8_t> taken = saved.take();
    bytes.assign(taken.begin(), taken.end());
    SST_SER(bytes);
  }
}

template <class Content>
class Envelope final : public SST::Event {
 public:
  // A defaulted constructor would zero the whole of a Message, which is 4% of a run's time.
  Envelope() {}  // NOLINT(modernize-use-equals-default)
  explicit Envelope(Content&& content) : content_(std::move(content)) {}

  Content& content() { return content_; }

  void serialize_order(Serializer& ser) override {
    Event::serialize_order(ser);
    serialize_archived(ser, content_);
  }

 private:
  Content content_;

  ImplementSerializable(secnvm::Envelope<Content>)
};

// Keeps an empty envelope ready, for a Host's outgoing message to be built in.
class Outbox {
 public:
  explicit Outbox(Message*& outgoing) : outgoing_(outgoing) { outgoing_ = &next_->content(); }

  Envelope<Message>* take() {
    Envelope<Message>* filled = next_.release();
    next_ = std::make_unique<Envelope<Message>>();
    outgoing_ = &next_->content();
    return filled;
  }

 private:
  Message*& outgoing_;
  std::unique_ptr<Envelope<Message>> next_ = std::make_unique<Envelope<Message>>();
};

}  // namespace secnvm
