// Encodes and decodes the root tables of wire.fbs. A new intent, or a new update other than a UI
// element, needs no change here.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "protocol/codec/message_registry.h"
#include "protocol/codec/messages.h"
#include "protocol/codec/wire_decoder.h"
#include "protocol/codec/wire_encoder.h"

namespace hearsay::protocol {
namespace {

// The update type for each value of wire::UiElement, in enum order.
using UiElementUpdates = std::tuple<UiElementUpdate<Prompt>, UiElementUpdate<DialogueView>,
                                    UiElementUpdate<Banner>, UiElementUpdate<Panel>>;

// Returns the index of `T` in a tuple or variant of `Types`.
template <class T, template <class...> class List, class... Types>
consteval std::size_t find_type_index(std::type_identity<List<Types...>> /*list*/) {
  static_assert((std::same_as<T, Types> || ...));
  constexpr std::array matches{std::same_as<T, Types>...};
  return std::ranges::find(matches, true) - matches.begin();
}

template <class T, class List>
constexpr std::size_t type_index = find_type_index<T>(std::type_identity<List>{});

template <class Root, class T>
Bytes encode_root(const T& message) {
  Builder builder;
  return finish_buffer(builder, encode_table<Root>(builder, message));
}

template <class Root, class T>
std::optional<T> decode_root(const Bytes& bytes) {
  return decode_buffer<Root>(bytes, decode_value<T, Root>);
}

template <class Table, class T>
Bytes encode_request_body(const T& body) {
  Builder builder;
  const auto table = encode_table<Table>(builder, body);
  return finish_buffer(
      builder,
      wire::CreateRequest(builder, wire::RequestBodyTraits<Table>::enum_value, table.Union()));
}

Request read_request(const wire::Request& request) {
  require_valid(request.body() != nullptr);
  if (request.body_type() == wire::RequestBody::Sync) {
    return Sync{};
  }
  if (request.body_type() == wire::RequestBody::AccountCodeRequest) {
    return AccountCodeRequest{};
  }

  std::optional<Intent> intent;
  for_each_index<std::variant_size_v<Intent>>([&](auto index) {
    if (const auto* table = request.body_as<std::tuple_element_t<index, IntentTables>>()) {
      intent = decode_value<std::variant_alternative_t<index, Intent>>(*table);
    }
  });
  if (!intent) {
    throw binary::DecodeError{};
  }
  return *std::move(intent);
}

// Accumulates the two vectors of a wire::Updates.
class UpdateWriter {
 public:
  explicit UpdateWriter(std::size_t update_count) {
    types_.reserve(update_count);
    tables_.reserve(update_count);
  }

  template <class T>
  void operator()(const T& update) {
    using Table = std::tuple_element_t<type_index<T, Update>, UpdateTables>;
    if constexpr (!binary::is_specialization_of<T, UiElementUpdate>) {
      add_table(encode_table<Table>(builder_, update));
    } else if (update.element) {
      add_table(encode_table<Table>(builder_, *update.element));
    } else {
      add_table(
          wire::CreateHideUiElement(builder_, wire::UiElement{type_index<T, UiElementUpdates>}));
    }
  }

  Bytes finish_updates() {
    return finish_buffer(builder_, wire::CreateUpdatesDirect(builder_, &types_, &tables_));
  }

 private:
  template <class Table>
  void add_table(flatbuffers::Offset<Table> table) {
    types_.push_back(std::to_underlying(wire::UpdateTraits<Table>::enum_value));
    tables_.emplace_back(table.o);
  }

  Builder builder_;
  std::vector<std::uint8_t> types_;
  std::vector<flatbuffers::Offset<wire::AnyTable>> tables_;
};

// Appends the update in `table`, which has been verified as a `type`, to `updates`. Appends nothing
// if `type` is an unknown tag, or if `table` hides an unknown UI element.
void read_update(wire::Update type, const void* table, std::vector<Update>& updates) {
  if (type == wire::Update::HideUiElement) {
    const wire::UiElement element = static_cast<const wire::HideUiElement*>(table)->element();
    for_each_index<std::tuple_size_v<UiElementUpdates>>([&](auto index) {
      if (std::to_underlying(element) == index()) {
        updates.emplace_back(std::tuple_element_t<index, UiElementUpdates>{});
      }
    });
    return;
  }

  for_each_index<std::variant_size_v<Update>>([&](auto index) {
    using T = std::variant_alternative_t<index, Update>;
    using Table = std::tuple_element_t<index, UpdateTables>;
    if (type != wire::UpdateTraits<Table>::enum_value) {
      return;
    }
    if constexpr (binary::is_specialization_of<T, UiElementUpdate>) {
      updates.emplace_back(T{decode_value<decltype(T::element)>(static_cast<const Table*>(table))});
    } else {
      updates.emplace_back(decode_value<T>(static_cast<const Table*>(table)));
    }
  });
}

}  // namespace

Bytes encode_hello(const Hello& hello) {
  return encode_root<wire::Hello>(hello);
}

std::optional<Hello> decode_hello(const Bytes& bytes) {
  return decode_root<wire::Hello, Hello>(bytes);
}

Bytes encode_request(const Request& request) {
  if (std::holds_alternative<Sync>(request)) {
    return encode_request_body<wire::Sync>(Sync{});
  }
  if (std::holds_alternative<AccountCodeRequest>(request)) {
    return encode_request_body<wire::AccountCodeRequest>(AccountCodeRequest{});
  }
  return std::visit(
      []<class T>(const T& intent) {
        return encode_request_body<std::tuple_element_t<type_index<T, Intent>, IntentTables>>(
            intent);
      },
      std::get<Intent>(request));
}

std::optional<Request> decode_request(const Bytes& bytes) {
  return decode_buffer<wire::Request>(bytes, read_request);
}

Bytes encode_updates(std::span<const Update> updates) {
  UpdateWriter writer{updates.size()};
  for (const Update& update : updates) {
    std::visit(writer, update);
  }
  return writer.finish_updates();
}

std::optional<std::vector<Update>> decode_updates(const Bytes& bytes) {
  return decode_buffer<wire::Updates>(bytes, [&](const wire::Updates& message) {
    require_valid(message.types()->size() == message.tables()->size());
    // Each table has been verified only as an AnyTable, which has no fields, so `verifier` rechecks
    // it as its actual type.
    flatbuffers::Verifier verifier{bytes.data(), bytes.size()};

    std::vector<Update> updates;
    updates.reserve(message.tables()->size());
    for (flatbuffers::uoffset_t index = 0; index < message.tables()->size(); ++index) {
      const wire::Update type{message.types()->Get(index)};
      const void* table = message.tables()->Get(index);
      require_valid(wire::VerifyUpdate(verifier, table, type));
      read_update(type, table, updates);
      require_valid(updates.size() > index);
    }
    return updates;
  });
}

Bytes encode_chunk_request(const ChunkRequest& request) {
  return encode_root<wire::ChunkRequest>(request);
}

std::optional<ChunkRequest> decode_chunk_request(const Bytes& bytes) {
  return decode_root<wire::ChunkRequest, ChunkRequest>(bytes);
}

Bytes encode_chunk(const Chunk& chunk) {
  return encode_root<wire::Chunk>(chunk);
}

std::optional<Chunk> decode_chunk(const Bytes& bytes) {
  return decode_root<wire::Chunk, Chunk>(bytes);
}

}  // namespace hearsay::protocol
