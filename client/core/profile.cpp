#include "client/core/profile.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "protocol/codec/messages.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::client {
namespace {

// Escapes `text` to a file name that is valid on any file system. Lowercase letters, digits, dots
// and hyphens are not escaped.
std::string escape_file_name(std::string_view text) {
  std::string name;
  for (const char byte : text) {
    const bool is_safe =
        (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '.' || byte == '-';
    name += is_safe ? std::string{byte} : fmt::format("_{:02x}", static_cast<std::uint8_t>(byte));
  }
  return name.substr(0, 240);
}

std::string get_translations_path(const std::string& address, const std::string& language) {
  return fmt::format("phrases/{}.bin",
                     escape_file_name(normalize_language_tag(language) + '@' + address));
}

}  // namespace

std::filesystem::path Profile::resolve_directory(const std::string& requested_directory) {
  return requested_directory.empty() ? get_user_data_directory() / "profile"
                                     : make_utf8_path(requested_directory);
}

protocol::KeyPair Profile::load_identity(const std::string& player_name) {
  // The server compares names case-insensitively (ASCII), so names that differ only in case share a
  // key.
  const std::string key_path =
      fmt::format("keys/for-{}.key", escape_file_name(to_lower_case(player_name)));
  CryptoKey secret = protocol::generate_secret_key();
  if (const Bytes stored_key = load_or_create_key(key_path, secret);
      stored_key.size() == secret.size()) {
    std::ranges::copy(stored_key, secret.begin());
  } else {
    throw std::runtime_error{fmt::format("{} is corrupt; restore it from a backup",
                                         (directory_.value_or("") / key_path).string())};
  }
  return protocol::derive_key_pair(secret);
}

std::expected<void, std::string> Profile::verify_server_key(const std::string& address,
                                                            const CryptoKey& key) {
  const std::string key_path = fmt::format("servers/{}.key", escape_file_name(address));
  if (!std::ranges::equal(load_or_create_key(key_path, key), key)) {
    return std::unexpected{
        format_phrase(phrase::server_key_changed,
                      {mark_untranslatable(address),
                       mark_untranslatable((directory_.value_or("") / key_path).string())})};
  }
  return {};
}

TranslationTable Profile::load_translations(const std::string& address,
                                            const std::string& language) {
  const std::optional<Bytes> bytes = load_file(get_translations_path(address, language));
  try {
    return bytes ? binary::decode<TranslationTable>(*bytes) : TranslationTable{};
  } catch (const std::runtime_error&) {
    return {};
  }
}

void Profile::save_translations(const std::string& address, const std::string& language,
                                const TranslationTable& translations) {
  store_file(get_translations_path(address, language), binary::encode(translations));
}

std::optional<Bytes> Profile::load_cached_file(const FileHash& hash) {
  auto bytes = load_file("cache/" + to_hex(hash));
  return bytes && protocol::compute_sha256(*bytes) == hash ? bytes : std::nullopt;
}

bool Profile::is_cached(const FileHash& hash) {
  const auto it = decoded_maps_.find(hash);
  return (it != decoded_maps_.end() && !it->second.expired()) || load_cached_file(hash);
}

void Profile::cache_file(const FileHash& hash, Bytes bytes) {
  store_file("cache/" + to_hex(hash), std::move(bytes));
}

std::shared_ptr<const ClientMap> Profile::load_map(const FileHash& hash) {
  std::shared_ptr<const ClientMap> shared_map = decoded_maps_[hash].lock();
  if (auto decoded_map =
          shared_map ? std::nullopt : load_cached_file(hash).and_then(protocol::decode_map)) {
    decoded_maps_[hash] = shared_map = std::make_shared<const ClientMap>(*std::move(decoded_map));
  }
  return shared_map;
}

std::optional<Bytes> Profile::load_file(const std::string& relative_path) {
  if (directory_) {
    return std::filesystem::exists(*directory_ / relative_path)
               ? std::optional{read_file(*directory_ / relative_path)}
               : std::nullopt;
  }
  const auto it = in_memory_files_.find(relative_path);
  return it == in_memory_files_.end() ? std::nullopt : std::optional{it->second};
}

// Returns the key stored at `relative_path`, after storing `new_key` there if none exists. A new
// key is synced to disk before use, because losing it in a power failure would lock the player out.
Bytes Profile::load_or_create_key(const std::string& relative_path, const CryptoKey& new_key) {
  if (!directory_) {
    return in_memory_files_.try_emplace(relative_path, new_key.begin(), new_key.end())
        .first->second;
  }
  if (!std::filesystem::exists(*directory_ / relative_path)) {
    create_durable_file(*directory_ / relative_path, new_key);
  }
  return read_file(*directory_ / relative_path);
}

void Profile::store_file(const std::string& relative_path, Bytes bytes) {
  if (directory_) {
    write_private_file(*directory_ / relative_path, bytes);
  } else {
    in_memory_files_[relative_path] = std::move(bytes);
  }
}

}  // namespace hearsay::client
