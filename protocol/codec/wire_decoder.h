#pragma once

// Decodes a FlatBuffers table into a reflected struct. The decoder rejects unusable input that the
// FlatBuffers verifier accepts: invalid UTF-8, an out-of-range enum, a non-finite float, a
// misaligned vector, and a value that fails `validate_value`.

#include <bit>
#include <chrono>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <wire_generated.h>

#include "protocol/codec/message_registry.h"
#include "protocol/codec/wire_reflection.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/sorted_map.h"
#include "shared/core/strings.h"

namespace hearsay::protocol {

// Converts `source`, the result of a generated accessor, to a `T`. Throws a binary::DecodeError if
// `source` is invalid.
template <class T, class Wire>
T decode_value(const Wire& source);

// Returns the results of `decode` for each of `elements`, which may be null.
template <class Element, class Decode>
auto decode_vector(const flatbuffers::Vector<Element>* elements, Decode decode) {
  std::vector<decltype(decode(elements->Get(0)))> decoded;
  if (elements != nullptr) {
    // The verifier checks the alignment of a vector's length prefix, but not of its elements.
    require_valid(reinterpret_cast<std::uintptr_t>(elements->Data()) %
                      alignof(std::remove_pointer_t<Element>) ==
                  0);
    decoded.reserve(elements->size());
    for (const auto element : *elements) {
      decoded.push_back(decode(element));
    }
  }
  return decoded;
}

// Decodes a string, vector, table or struct. `source` is null if the field is absent.
template <class T, class Wire>
T decode_pointer(const Wire* source) {
  if constexpr (std::same_as<T, std::string>) {
    std::string text = flatbuffers::GetString(source);
    require_valid(is_utf8(text));
    return text;
  } else if constexpr (std::same_as<T, Bytes>) {
    return source == nullptr ? T{} : T(source->data(), source->data() + source->size());
  } else if constexpr (binary::is_specialization_of<T, std::vector>) {
    return decode_vector(
        source, [](auto element) { return decode_value<typename T::value_type>(element); });
  } else if constexpr (binary::is_specialization_of<T, std::map>) {
    const auto rows = decode_pointer<std::vector<TableRow<T>>>(source);
    return T(rows.begin(), rows.end());
  } else if constexpr (std::is_base_of_v<flatbuffers::Table, Wire>) {
    require_valid(source != nullptr);
    return decode_value<T>(*source);
  } else {
    require_valid(source != nullptr);
    Wire aligned_copy;  // Not every version of the verifier checks a struct's alignment.
    std::memcpy(&aligned_copy, static_cast<const void*>(source), sizeof aligned_copy);
    return decode_value<T>(aligned_copy);
  }
}

// Decodes a number or an enum. The braces reject, at compile time, a `Wire` that is wider than `T`.
template <class T, class Wire>
T decode_scalar(Wire source) {
  if constexpr (std::is_enum_v<Wire>) {
    require_valid(source <= Wire::MAX);
    return T{std::to_underlying(source)};
  } else if constexpr (std::floating_point<Wire>) {
    require_valid(std::isfinite(source));
    return T{source};
  } else {
    return T{source};
  }
}

template <class T, class Wire>
std::optional<T> decode_optional(const Wire& source) {
  if constexpr (std::signed_integral<Wire>) {
    // A FlatBuffers struct has no optional fields, so a negative number represents nullopt.
    return source < 0 ? std::nullopt : std::optional{static_cast<T>(source)};
  } else if constexpr (std::is_pointer_v<Wire>) {
    return source == nullptr ? std::nullopt : std::optional{decode_value<T>(source)};
  } else {
    return source ? std::optional{decode_value<T>(*source)} : std::nullopt;
  }
}

template <class T, class Wire>
T decode_value(const Wire& source) {
  if constexpr (binary::is_specialization_of<T, std::optional>) {
    return decode_optional<typename T::value_type>(source);
  } else if constexpr (std::is_pointer_v<Wire>) {
    return decode_pointer<T>(source);
  } else if constexpr (std::is_scalar_v<Wire>) {
    return decode_scalar<T>(source);
  } else if constexpr (std::same_as<T, FileHash>) {
    return std::bit_cast<FileHash>(source);
  } else if constexpr (std::is_empty_v<T>) {
    static_assert(have_same_fields<Wire, T>());
    return T{};
  } else {
    T value{};
    const auto fields = tie_fields<Wire>(value);
    for_each_index<Wire::Traits::fields_number>([&](auto index) {
      auto& field = std::get<index>(fields);
      field = decode_value<std::remove_reference_t<decltype(field)>>(
          source.template get_field<index>());
    });
    validate_value(value);
    return value;
  }
}

// Verifies `bytes` as a `Root` and returns the result of `convert`. Returns nullopt if verification
// fails or `convert` throws a binary::DecodeError.
template <class Root, class Convert>
auto decode_buffer(const Bytes& bytes, Convert convert)
    -> std::optional<std::invoke_result_t<Convert, const Root&>> {
  if (bytes.empty() ||
      !flatbuffers::Verifier{bytes.data(), bytes.size()}.VerifyBuffer<Root>(nullptr)) {
    return std::nullopt;
  }
  try {
    return convert(*flatbuffers::GetRoot<Root>(bytes.data()));
  } catch (const binary::DecodeError&) {
    return std::nullopt;
  }
}

}  // namespace hearsay::protocol
