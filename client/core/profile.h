#pragma once

#include <expected>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "protocol/crypto/crypto.h"
#include "shared/messages/client_map.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::client {

// The data that a client persists between runs: a key for each player name, the key of each known
// server, and the downloaded files. Each is a separate file, so several clients can share a
// profile.
class Profile {
 public:
  // If `directory` is `std::nullopt`, the profile is held in memory and is not persisted.
  explicit Profile(std::optional<std::filesystem::path> directory = {})
      : directory_{std::move(directory)} {}

  // Returns `requested_directory` as a path, or the user's default profile directory if
  // `requested_directory` is empty.
  static std::filesystem::path resolve_directory(const std::string& requested_directory);

  [[nodiscard]] const std::optional<std::filesystem::path>& get_directory() const {
    return directory_;
  }

  // Returns the key pair for `player_name`, and creates it on first use. Throws if the key file is
  // corrupt.
  protocol::KeyPair load_identity(const std::string& player_name);

  // Compares `key` with the stored key for `address`, and stores `key` if there is none (trust on
  // first use). Returns an error message on a mismatch.
  std::expected<void, std::string> verify_server_key(const std::string& address,
                                                     const CryptoKey& key);

  // Loads or saves the translations that the server at `address` last sent for `language`.
  // Translations are stored per server, so that one server cannot alter a warning about another. A
  // missing or corrupt file loads as an empty table.
  TranslationTable load_translations(const std::string& address, const std::string& language);
  void save_translations(const std::string& address, const std::string& language,
                         const TranslationTable& translations);

  // Returns the cached file, or `std::nullopt` if it is missing or its content no longer matches
  // `hash`.
  std::optional<Bytes> load_cached_file(const FileHash& hash);
  bool is_cached(const FileHash& hash);
  void cache_file(const FileHash& hash, Bytes bytes);

  // Returns the cached file `hash` as a map, which is decoded once for all the clients that share
  // this profile. Returns null if the file is missing or is not a map.
  std::shared_ptr<const ClientMap> load_map(const FileHash& hash);

 private:
  std::optional<Bytes> load_file(const std::string& relative_path);
  Bytes load_or_create_key(const std::string& relative_path, const CryptoKey& new_key);
  void store_file(const std::string& relative_path, Bytes bytes);

  std::optional<std::filesystem::path> directory_;
  std::map<std::string, Bytes> in_memory_files_;
  std::map<FileHash, std::weak_ptr<const ClientMap>> decoded_maps_;
};

}  // namespace hearsay::client
