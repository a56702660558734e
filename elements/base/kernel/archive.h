// Packs state into bytes and back: for checkpoints, warm states, and messages that cross MPI ranks.
//
// A type takes part by owning no memory elsewhere, by being a standard container, or by listing its
// fields:
//   void serialize(Archive& archive) { archive(queue_, count_); }
// The bytes are only ever read by the build that wrote them, so this is no storage format.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <streambuf>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "kernel/errors.h"

namespace secnvm {

class Archive {
 public:
  // An empty archive saves; one made from bytes loads.
  Archive() = default;
  explicit Archive(std::vector<uint8_t> bytes) : bytes_(std::move(bytes)), loading_(true) {}
  // For a state too large to hold twice. A failure to read or write is an std::ios_base::failure.
  Archive(std::streambuf& file, bool loading) : file_(&file), loading_(loading) {}

  [[nodiscard]] bool loading() const { return loading_; }
  [[nodiscard]] std::vector<uint8_t> take() { return std::move(bytes_); }

  template <class... Fields>
  void operator()(Fields&... fields) {
    (field(fields), ...);
  }

 private:
  template <class, template <class> class Trait, class = void>
  struct Has : std::false_type {};
  template <class T, template <class> class Trait>
  struct Has<T, Trait, std::void_t<Trait<T>>> : std::true_type {};
  template <class T>
  using Serialize = decltype(std::declval<T&>().serialize(std::declval<Archive&>()));
  template <class T>
  using Mapped = typename T::mapped_type;
  template <class T>
  using Key = typename T::key_type;
  template <class T>
  using Data = decltype(std::declval<T&>().data());

  template <class T>
  void field(T& value) {
    static_assert(!std::is_pointer_v<T>, "state is plain data: a pointer cannot be saved");
    if constexpr (Has<T, Serialize>::value) {
      value.serialize(*this);
    } else if constexpr (std::is_trivially_destructible_v<T>) {
      raw(&value, sizeof value);
    } else if constexpr (Has<T, Key>::value) {
      keyed(value);
    } else {
      sequence(value);
    }
  }

  template <class A, class B>
  void field(std::pair<A, B>& pair) {
    (*this)(pair.first, pair.second);
  }

  template <class T>
  void field(std::optional<T>& optional) {
    bool present = optional.has_value();
    field(present);
    if (loading_) optional = present ? std::optional<T>(T{}) : std::nullopt;
    if (optional) field(*optional);
  }

  template <class... Alternatives>
  void field(std::variant<Alternatives...>& variant) {
    size_t index = variant.index();
    field(index);
    if (loading_) {
      size_t at = 0;
      ((at++ == index ? void(variant.template emplace<Alternatives>()) : void()), ...);
    }
    std::visit([this](auto& alternative) { this->field(alternative); }, variant);
  }

  template <class T>
  void sequence(T& container) {
    size_t size = container.size();
    field(size);
    if (loading_) container.resize(size);
    using Element = typename T::value_type;
    if constexpr (Has<T, Data>::value && std::is_trivially_destructible_v<Element> &&
                  !Has<Element, Serialize>::value) {
      raw(container.data(), size * sizeof(Element));
    } else {
      for (auto& element : container) field(element);
    }
  }

  // A hash table comes back in another order, so no behaviour may depend on that order.
  template <class T>
  void keyed(T& container) {
    size_t size = container.size();
    field(size);
    if (loading_) container.clear();
    auto next = container.begin();
    for (size_t i = 0; i < size; ++i) {
      typename T::key_type key{};
      if constexpr (Has<T, Mapped>::value) {
        if (!loading_) key = (next++)->first;
        (*this)(key);
        field(container[key]);
      } else {
        if (!loading_) key = *next++;
        field(key);
        container.insert(key);
      }
    }
  }

  void raw(void* data, size_t size) {
    if (size == 0) return;
    if (file_ != nullptr) return transfer(static_cast<char*>(data), size);
    if (!loading_) bytes_.resize(position_ + size);
    ensure(position_ + size <= bytes_.size(), "an archive is read as it was written");
    uint8_t* place = bytes_.data() + position_;
    std::memcpy(loading_ ? data : place, loading_ ? place : data, size);
    position_ += size;
  }

  void transfer(char* data, size_t size) {
    const auto count = static_cast<std::streamsize>(size);
    if ((loading_ ? file_->sgetn(data, count) : file_->sputn(data, count)) != count) {
      throw std::ios_base::failure("an archive's file is incomplete");
    }
  }

  std::streambuf* file_ = nullptr;
  std::vector<uint8_t> bytes_;
  size_t position_ = 0;
  bool loading_ = false;
};

}  // namespace secnvm
