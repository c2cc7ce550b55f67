#pragma once

// An authentication token (a "ticket" in the settings) is a JSON Web Token (RFC 7519) that a
// studio's login service has signed with Ed25519.

#include <optional>
#include <string_view>

#include "db/jobs.h"

namespace hearsay::session {

// Returns the claims of `token` if it was signed with `signer_key` for `audience` and `client_key`,
// and nullopt otherwise. An empty `audience` accepts only a token with no `aud` claim. The validity
// period is checked later, at sign-in.
std::optional<db::ExternalIdentity> verify_auth_token(std::string_view token,
                                                      const CryptoKey& signer_key,
                                                      std::string_view audience,
                                                      const CryptoKey& client_key);

}  // namespace hearsay::session
