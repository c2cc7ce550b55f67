#pragma once

// The compact serialization format of recordings and digests. The encoding depends only on field
// values and never on memory layout, so it is the same with every compiler.

#include <bit>
#include <chrono>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

#include "shared/core/bytes.h"
#include "shared/core/interned_string.h"
#include "shared/core/reflection.h"

namespace hearsay::binary {

template <class T, template <class...> class Template>
inline constexpr bool is_specialization_of = false;

template <template <class...> class Template, class... Arguments>
inline constexpr bool is_specialization_of<Template<Arguments...>, Template> = true;

// Thrown when serialized data is truncated or malformed.
struct DecodeError : std::runtime_error {
  DecodeError() : std::runtime_error{"cannot decode the binary data: it is truncated or damaged"} {}
};

// Writes `number` to `out` as an LEB128 varint. Returns the iterator past the last byte written.
template <class Iterator>
Iterator encode_varint(Iterator out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) {
    *out++ = static_cast<std::uint8_t>(number | 0x80);
  }
  *out++ = static_cast<std::uint8_t>(number);
  return out;
}

inline void write_varint(Bytes& out, std::uint64_t number) {
  encode_varint(std::back_inserter(out), number);
}

// Appends the serialized form of `value` to `out`.
template <class T>
void write(Bytes& out, const T& value) {
  if constexpr (std::unsigned_integral<T>) {
    write_varint(out, value);
  } else if constexpr (std::signed_integral<T>) {
    const std::int64_t signed_value{value};
    write_varint(out,
                 (static_cast<std::uint64_t>(signed_value) << 1) ^ (signed_value < 0 ? ~0ULL : 0));
  } else if constexpr (std::is_enum_v<T>) {
    write(out, std::to_underlying(value));
  } else if constexpr (std::same_as<T, float>) {
    write(out, std::bit_cast<std::uint32_t>(value));
  } else if constexpr (std::same_as<T, double>) {
    // A double is stored as a float if the conversion is exact. Only a subnormal double's bit
    // pattern fits in 32 bits, so the two encodings are unambiguous.
    const bool is_float =
        std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
    is_float ? write(out, static_cast<float>(value))
             : write(out, std::bit_cast<std::uint64_t>(value));
  } else if constexpr (is_specialization_of<T, std::chrono::duration>) {
    write(out, value.count());
  } else if constexpr (std::same_as<T, InternedString>) {
    write(out, value.get_text());
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, Bytes>) {
    write_varint(out, value.size());
    out.insert(out.end(), value.begin(), value.end());
  } else if constexpr (is_specialization_of<T, std::optional>) {
    write(out, value.has_value());
    if (value) {
      write(out, *value);
    }
  } else if constexpr (is_specialization_of<T, std::variant>) {
    write_varint(out, value.index());
    std::visit([&](const auto& alternative) { write(out, alternative); }, value);
  } else if constexpr (is_specialization_of<T, std::pair>) {
    write(out, value.first);
    write(out, value.second);
  } else if constexpr (std::is_empty_v<T>) {
    write_varint(out, 0);
  } else if constexpr (HasFields<T>) {
    // The field count is written first, so that a later release can add fields and still
    // deserialize `value`.
    write_varint(out, std::tuple_size_v<decltype(T::fields(value))>);
    std::apply([&](const auto&... field) { (write(out, field), ...); }, T::fields(value));
  } else {
    write_varint(out, value.size());
    for (const auto& element : value) {
      write(out, element);
    }
  }
}

// Deserializes the output of `write`. Throws a DecodeError if the input is truncated or malformed.
class Reader {
 public:
  explicit Reader(ByteView bytes) : remaining_{bytes} {}

  template <class T>
  T read() {
    if constexpr (std::unsigned_integral<T>) {
      return static_cast<T>(read_varint(std::numeric_limits<T>::max()));
    } else if constexpr (std::signed_integral<T>) {
      const auto zigzag_value = read<std::make_unsigned_t<T>>();
      return static_cast<T>((zigzag_value >> 1) ^ (0 - (zigzag_value & 1)));
    } else if constexpr (std::is_enum_v<T>) {
      return T{read<std::underlying_type_t<T>>()};
    } else if constexpr (std::same_as<T, float>) {
      return std::bit_cast<float>(read<std::uint32_t>());
    } else if constexpr (std::same_as<T, double>) {
      const auto bits = read<std::uint64_t>();
      return bits >> 32 == 0 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                             : std::bit_cast<double>(bits);
    } else if constexpr (is_specialization_of<T, std::chrono::duration>) {
      return T{read<typename T::rep>()};
    } else if constexpr (std::same_as<T, std::string> || std::same_as<T, Bytes>) {
      const ByteView bytes = read_bytes(read<std::size_t>());
      return T(bytes.begin(), bytes.end());
    } else if constexpr (std::same_as<T, InternedString>) {
      return to_string_view(read_bytes(read<std::size_t>()));
    } else if constexpr (is_specialization_of<T, std::optional>) {
      return read<bool>() ? T{read<typename T::value_type>()} : T{};
    } else if constexpr (is_specialization_of<T, std::variant>) {
      return read_alternative<T>(read<std::size_t>());
    } else if constexpr (is_specialization_of<T, std::pair>) {
      // A braced initializer evaluates its elements from left to right.
      return T{read<std::remove_const_t<typename T::first_type>>(),
               read<typename T::second_type>()};
    } else if constexpr (std::is_empty_v<T>) {
      read_varint(0);
      return {};
    } else if constexpr (HasFields<T>) {
      return read_fields<T>();
    } else {
      return read_elements<T>();
    }
  }

  [[nodiscard]] bool is_at_end() const { return remaining_.empty(); }

  // Consumes and returns the next `count` bytes. Throws a DecodeError if fewer remain.
  ByteView read_bytes(std::size_t count) {
    if (count > remaining_.size()) {
      throw DecodeError{};
    }
    return std::exchange(remaining_, remaining_.subspan(count)).first(count);
  }

 private:
  // Consumes and returns a varint. Throws a DecodeError if the varint is malformed or exceeds
  // `max_value`.
  std::uint64_t read_varint(std::uint64_t max_value) {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint8_t byte = read_bytes(1).front();
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80 && number <= max_value) {
        return number;
      }
      if (byte < 0x80) {
        break;
      }
    }
    throw DecodeError{};
  }

  template <class T, std::size_t Index = 0>
  T read_alternative(std::size_t index) {
    if constexpr (Index == std::variant_size_v<T>) {
      throw DecodeError{};
    } else if (index == Index) {
      return T{std::in_place_index<Index>, read<std::variant_alternative_t<Index, T>>()};
    } else {
      return read_alternative<T, Index + 1>(index);
    }
  }

  template <class T>
  T read_fields() {
    T value{};
    std::uint64_t remaining_field_count =
        read_varint(std::tuple_size_v<decltype(T::fields(value))>);
    const auto read_field = [&]<class Field>(Field& field) {
      if (remaining_field_count > 0) {
        field = read<Field>();
        --remaining_field_count;
      }
    };
    std::apply([&](auto&... field) { (read_field(field), ...); }, T::fields(value));
    return value;
  }

  template <class T>
  T read_elements() {
    T elements{};
    const std::uint64_t count = read_varint(std::min(remaining_.size(), elements.max_size()));
    for (std::uint64_t index = 0; index < count; ++index) {
      if constexpr (requires { sizeof(std::tuple_size<T>); }) {
        elements[index] = read<typename T::value_type>();
      } else {
        elements.insert(elements.end(), read<typename T::value_type>());
      }
    }
    return elements;
  }

  ByteView remaining_;
};

template <class T>
Bytes encode(const T& value) {
  Bytes bytes;
  write(bytes, value);
  return bytes;
}

// Deserializes a `T`. Throws a DecodeError if `bytes` is malformed or has trailing data.
template <class T>
T decode(ByteView bytes) {
  Reader reader{bytes};
  T value = reader.read<T>();
  if (!reader.is_at_end()) {
    throw DecodeError{};
  }
  return value;
}

}  // namespace hearsay::binary
