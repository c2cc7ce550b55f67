#include "server/session/auth_token.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include <json/json.h>
#include <sodium.h>

#include "protocol/crypto/crypto.h"
#include "shared/core/strings.h"

namespace hearsay::session {
namespace {

// Decodes `text` as unpadded base64url. Returns an empty string if `text` is invalid.
std::string decode_base64url(std::string_view text) {
  std::string decoded_text(text.size(), '\0');
  std::size_t size = 0;
  const int status =
      sodium_base642bin(reinterpret_cast<std::uint8_t*>(decoded_text.data()), decoded_text.size(),
                        std::to_address(text.begin()), text.size(), nullptr, &size, nullptr,
                        sodium_base64_VARIANT_URLSAFE_NO_PADDING);
  return decoded_text.substr(0, status == 0 ? size : 0);
}

// Decodes `segment` as a base64url-encoded JSON object. Returns a null value if `segment` is
// invalid.
Json::Value decode_object(std::string_view segment) {
  Json::CharReaderBuilder builder;
  Json::CharReaderBuilder::strictMode(&builder.settings_);
  std::istringstream text{decode_base64url(segment)};
  Json::Value object;
  return Json::parseFromStream(builder, text, &object, nullptr) && object.isObject()
             ? object
             : Json::Value{};
}

// Returns whether `header` specifies Ed25519 and has no `crit` parameter, because no extension is
// supported (RFC 7515, section 4.1.11).
bool is_supported_header(const Json::Value& header) {
  return (header["alg"] == "EdDSA" || header["alg"] == "Ed25519") && !header.isMember("crit");
}

// Returns whether the `aud` claim, a string or an array of strings (RFC 7519, section 4.1.3),
// matches `audience`.
bool is_for_audience(const Json::Value& claims, std::string_view audience) {
  if (audience.empty()) {
    return !claims.isMember("aud");
  }
  const Json::Value expected{std::string{audience}};
  const Json::Value& claim = claims["aud"];
  return claim == expected ||
         (claim.isArray() && std::find(claim.begin(), claim.end(), expected) != claim.end());
}

// Returns the NumericDate `claim` rounded up to whole seconds, or nullopt if `claim` is not a
// number.
std::optional<std::int64_t> read_numeric_date(const Json::Value& claim) {
  constexpr double max_magnitude = 1e15;
  if (!claim.isNumeric()) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(
      std::ceil(std::clamp(claim.asDouble(), -max_magnitude, max_magnitude)));
}

}  // namespace

// The token's header never selects the algorithm, and no JSON is parsed until the signature has
// been verified.
std::optional<db::ExternalIdentity> verify_auth_token(std::string_view token,
                                                      const CryptoKey& signer_key,
                                                      std::string_view audience,
                                                      const CryptoKey& client_key) {
  const std::vector<std::string_view> segments = split_string(token, ".");
  const std::string signature = segments.size() == 3 ? decode_base64url(segments[2]) : "";
  if (signature.size() != crypto_sign_BYTES) {
    return std::nullopt;
  }

  const ByteView message = to_byte_view({segments[0].begin(), segments[1].end()});
  if (crypto_sign_verify_detached(to_byte_view(signature).data(), message.data(), message.size(),
                                  signer_key.data()) != 0) {
    return std::nullopt;
  }

  const Json::Value claims = decode_object(segments[1]);
  const auto get_text = [&](const char* claim) {
    return claims[claim].isString() ? claims[claim].asString() : "";
  };
  const auto expires_at = read_numeric_date(claims["exp"]);
  const auto not_before = read_numeric_date(claims.get("nbf", 0));
  if (!is_supported_header(decode_object(segments[0])) || !is_for_audience(claims, audience) ||
      !expires_at || !not_before || get_text("sub").empty() ||
      protocol::parse_key(get_text("key")) != client_key) {
    return std::nullopt;
  }
  return db::ExternalIdentity{
      get_text("sub"), *expires_at, *not_before,
      get_text("name").empty() ? std::nullopt : std::optional{get_text("name")}};
}

}  // namespace hearsay::session
