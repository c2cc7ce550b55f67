#pragma once

// Encodes a reflected struct directly into a FlatBuffers builder. The schema gives each field's
// width and default. A default value, an empty string and an empty vector are omitted.

#include <bit>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <wire_generated.h>

#include "protocol/codec/wire_reflection.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/bytes.h"
#include "shared/messages/client_map.h"

namespace hearsay::protocol {

struct Builder : flatbuffers::FlatBufferBuilder {
  // Most messages fit in 512 bytes, and the allocator serves that size from its fastest free list.
  Builder() : flatbuffers::FlatBufferBuilder{512} {}
};

// Converts `value` to `Wire`, which is stored inline: a scalar, an optional scalar or a struct.
template <class Wire, class T>
Wire to_wire(const T& value) {
  if constexpr (binary::is_specialization_of<Wire, std::optional>) {
    return value ? Wire{to_wire<typename Wire::value_type>(*value)} : Wire{};
  } else if constexpr (binary::is_specialization_of<T, std::optional>) {
    // A FlatBuffers struct has no optional fields, so -1 represents nullopt.
    return value ? to_wire<Wire>(*value) : Wire{-1};
  } else if constexpr (binary::is_specialization_of<T, std::chrono::duration>) {
    return static_cast<Wire>(value.count());
  } else if constexpr (std::same_as<T, FileHash> || std::same_as<T, Tile>) {
    return std::bit_cast<Wire>(value);
  } else if constexpr (std::is_scalar_v<T>) {
    return static_cast<Wire>(value);
  } else {
    const auto fields = tie_fields<Wire>(value);
    return [&]<std::size_t... Index>(std::index_sequence<Index...> /*indexes*/) {
      return Wire{
          to_wire<typename Wire::Traits::template FieldType<Index>>(std::get<Index>(fields))...};
    }(std::make_index_sequence<Wire::Traits::fields_number>{});
  }
}

// An adapter that owns a wire struct and converts to the pointer that a builder requires. The
// pointer is null for nullopt.
template <class Wire>
class StructField {
 public:
  template <class T>
  explicit StructField(const T& value) : value_{to_wire<Wire>(value)} {}

  template <class T>
  explicit StructField(const std::optional<T>& value)
      : value_{to_wire<std::optional<Wire>>(value)} {}

  operator const Wire*() const { return value_ ? &*value_ : nullptr; }

 private:
  std::optional<Wire> value_;
};

template <class Table, class T>
flatbuffers::Offset<Table> encode_table(Builder& builder, const T& value);

// Builds a vector of the results of `encode` for each of `elements`. An empty vector is omitted.
template <class Range, class Encode>
auto encode_vector(Builder& builder, const Range& elements, Encode encode) {
  using Element = decltype(encode(*elements.begin()));
  std::vector<Element> encoded;
  encoded.reserve(elements.size());
  for (const auto& element : elements) {
    encoded.push_back(encode(element));
  }

  if constexpr (requires { typename Element::Traits; }) {
    using Offset = decltype(builder.CreateVectorOfStructs(encoded));
    return encoded.empty() ? Offset{} : builder.CreateVectorOfStructs(encoded);
  } else {
    using Offset = decltype(builder.CreateVector(encoded));
    return encoded.empty() ? Offset{} : builder.CreateVector(encoded);
  }
}

// `FieldEncoder<Parameter>::encode(builder, value)` returns the argument that represents `value`
// for a `Parameter` of a generated Create function.
template <class Parameter>
struct FieldEncoder {
  static Parameter encode(Builder& /*builder*/, const auto& value) {
    return to_wire<Parameter>(value);
  }
};

template <class Struct>
struct FieldEncoder<const Struct*> {
  static StructField<Struct> encode(Builder& /*builder*/, const auto& value) {
    return StructField<Struct>{value};
  }
};

template <>
struct FieldEncoder<flatbuffers::Offset<flatbuffers::String>> {
  static flatbuffers::Offset<flatbuffers::String> encode(Builder& builder,
                                                         const std::string& text) {
    return text.empty() ? 0 : builder.CreateString(text);
  }
};

template <class Table>
struct FieldEncoder<flatbuffers::Offset<Table>> {
  static flatbuffers::Offset<Table> encode(Builder& builder, const auto& value) {
    return encode_table<Table>(builder, value);
  }
};

template <class Element>
struct FieldEncoder<flatbuffers::Offset<flatbuffers::Vector<Element>>> {
  template <class Range>
  static flatbuffers::Offset<flatbuffers::Vector<Element>> encode(Builder& builder,
                                                                  const Range& elements) {
    if constexpr (std::same_as<typename Range::value_type, Element>) {
      return elements.empty() ? 0 : builder.CreateVector(elements);
    } else {
      return encode_vector(builder, elements,
                           [&](const auto& element) { return encode_element(builder, element); });
    }
  }

 private:
  template <class T>
  static auto encode_element([[maybe_unused]] Builder& builder, const T& element) {
    if constexpr (std::same_as<T, std::string>) {
      return builder.CreateString(element);  // A vector cannot omit an empty element.
    } else if constexpr (std::is_pointer_v<Element>) {
      return to_wire<std::remove_cvref_t<std::remove_pointer_t<Element>>>(element);
    } else {
      return FieldEncoder<Element>::encode(builder, element);
    }
  }
};

// Returns a tuple of `fields`, each encoded for the corresponding parameter of `create`.
template <class Result, class... Parameters>
auto encode_arguments([[maybe_unused]] Builder& builder,
                      Result (* /*create*/)(flatbuffers::FlatBufferBuilder&, Parameters...),
                      const auto&... fields) {
  // A braced initializer is evaluated from left to right, so every compiler produces the same
  // bytes.
  return std::tuple<decltype(FieldEncoder<Parameters>::encode(builder, fields))...>{
      FieldEncoder<Parameters>::encode(builder, fields)...};
}

// Adds `value` to `builder` as a `Table`, and returns the table's offset.
template <class Table, class T>
flatbuffers::Offset<Table> encode_table(Builder& builder, const T& value) {
  return std::apply(
      [&](const auto&... arguments) { return Table::Traits::Create(builder, arguments...); },
      std::apply(
          [&](const auto&... fields) {
            return encode_arguments(builder, Table::Traits::Create, fields...);
          },
          tie_fields<Table>(value)));
}

// Finishes `builder` with the root table `root`, and returns a copy of its buffer.
template <class Root>
Bytes finish_buffer(Builder& builder, flatbuffers::Offset<Root> root) {
  builder.Finish(root);
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

}  // namespace hearsay::protocol
