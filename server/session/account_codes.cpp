#include "server/session/account_codes.h"

#include <algorithm>

#include "protocol/crypto/crypto.h"
#include "shared/core/strings.h"

namespace hearsay::session {

std::string generate_account_code() {
  constexpr std::string_view alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  const CryptoKey random_bytes = protocol::generate_secret_key();

  std::string code;
  for (std::size_t index = 0; index < 16; ++index) {
    code += index > 0 && index % 4 == 0 ? "-" : "";
    code += alphabet[random_bytes[index] % alphabet.size()];
  }
  return code;
}

FileHash hash_account_code(std::string_view code) {
  std::string normalized_code = to_lower_case(trim_whitespace(code));
  std::erase_if(normalized_code,
                [](char character) { return character == ' ' || character == '-'; });
  std::ranges::replace(normalized_code, 'o', '0');
  std::ranges::replace(normalized_code, 'i', '1');
  std::ranges::replace(normalized_code, 'l', '1');
  return protocol::compute_sha256(to_byte_view(normalized_code));
}

}  // namespace hearsay::session
