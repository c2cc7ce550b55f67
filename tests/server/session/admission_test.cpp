#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sodium.h>

#include "shared/core/strings.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

constexpr IpAddress cafe_address{0xc0'00'02'07};
constexpr IpAddress school_address{0xc6'33'64'01};

client::JoinSettings make_code_settings(const std::string& name, const std::string& code) {
  return {.name = name, .credentials = {.account_code = code}};
}

// A fixture for admission tests. The profiles are declared before the server, because the server's
// clients reference the profiles until the server is destroyed.
class Admission : public testing::Test {
 protected:
  TestServer& start_server(session::AdmissionRules rules = {}) {
    return server_.emplace(TestWorld{}.load_content(), protocol::NetworkSimulator::Conditions{},
                           runtime::ServerSettings{std::move(rules)},
                           temporary_directory / "world.db");
  }

  TemporaryDirectory temporary_directory;
  client::Profile laptop_profile;
  client::Profile desktop_profile;

 private:
  std::optional<TestServer> server_;
};

TEST_F(Admission, ConfusableNamesAreTreatedAsOneName) {
  TestServer& server = start_server();
  for (const char* name : {"Bill", "Élise", "Ann Lee", "Straße"}) {
    server.connect_client(name);
  }

  for (const char* name : {"BILL", "BiII", "Bi11", "Вill", "Bіll", "Ｂｉｌｌ", "Bi\u200bll",
                           "Bill\u00a0", "élise", "E\u0301lise", "Ann  Lee", "STRASSE", "\u200b"}) {
    EXPECT_THAT(server.try_join({name}, laptop_profile), HasSubstr("is taken")) << name;
  }
  for (const char* name : {"Billy", "Elise", "Борис", "小明"}) {
    EXPECT_EQ(server.try_join({name}, laptop_profile), "") << name;
  }
}

TEST_F(Admission, PasswordAttemptsAreRateLimitedPerAddress) {
  TestServer& server = start_server({.password = "open sesame"});
  const client::JoinSettings valid_settings{.name = "ada", .credentials = {"open sesame"}};

  EXPECT_EQ(server.try_join({"ada"}, laptop_profile, cafe_address),
            "This server needs a password.");
  for (int guess = 1; guess < session::credential_attempt_rate.burst; ++guess) {
    EXPECT_EQ(
        server.try_join({.name = "ada", .credentials = {"hunter2"}}, laptop_profile, cafe_address),
        "That password is wrong.");
  }

  EXPECT_THAT(server.try_join(valid_settings, laptop_profile, cafe_address),
              HasSubstr("too many tries"));
  EXPECT_EQ(server.try_join(valid_settings, laptop_profile, school_address), "");
  server.advance_time(1min);
  EXPECT_EQ(server.try_join(valid_settings, laptop_profile, cafe_address), "");
  EXPECT_THAT(server.get_log(), Not(AnyOf(HasSubstr("sesame"), HasSubstr("hunter2"))));
}

TEST_F(Admission, PlayersAreLimitedPerAddress) {
  TestServer& server = start_server({.max_per_address = 2});
  EXPECT_EQ(server.try_join({"ada"}, laptop_profile, cafe_address), "");
  EXPECT_EQ(server.try_join({"ben"}, laptop_profile, cafe_address), "");

  EXPECT_THAT(server.try_join({"cy"}, laptop_profile, cafe_address),
              HasSubstr("Too many are playing"));
  EXPECT_EQ(server.try_join({"ben"}, laptop_profile, cafe_address), "");
  EXPECT_EQ(server.try_join({"cy"}, laptop_profile, school_address), "");
}

TEST_F(Admission, NewAccountsAreLimitedPerAddress) {
  TestServer& server = start_server({.max_per_address = 1});
  server.try_join({"ada"}, laptop_profile, cafe_address);
  server.try_join({"ben"}, laptop_profile, cafe_address);

  EXPECT_THAT(server.try_join({"cy"}, laptop_profile, cafe_address),
              HasSubstr("too many new players"));
  EXPECT_EQ(server.try_join({"ada"}, laptop_profile, cafe_address), "");
  EXPECT_EQ(server.try_join({"cy"}, desktop_profile, school_address), "");
}

TEST_F(Admission, ConcurrentNewAccountsCountTowardsTheLimit) {
  TestServer& server = start_server({.max_per_address = 1});
  const std::array<std::string, 5> names{"ada", "ben", "cy", "dee", "eve"};
  for (const std::string& name : names) {
    server.add_player({name}, cafe_address, laptop_profile);
  }
  server.advance_time(1s);

  EXPECT_EQ(std::ranges::count_if(
                names,
                [&](const std::string& name) {
                  return server.run_admin_command({{"command", "inspect"}, {"player", name}})
                      .isMember("keys");
                }),
            2);
}

TEST_F(Admission, ACodeAuthorizesOneMoreDeviceOnceAndIsNotStored) {
  TestServer& server = start_server();
  TestClient ada = server.connect_client("ada");
  server.connect_client("ben");
  ada.run_command("code");
  const std::string replaced_code = ada.get_report()["code"].asString();
  ada.run_command("code");
  const std::string code = ada.get_report()["code"].asString();
  server.crash_and_restart();

  for (const auto& invalid_settings :
       {make_code_settings("ada", replaced_code), make_code_settings("ben", code),
        make_code_settings("cy", code)}) {
    EXPECT_THAT(server.try_join(invalid_settings, laptop_profile), HasSubstr("That code is wrong"));
  }
  EXPECT_EQ(server.try_join(make_code_settings("ada", ' ' + to_lower_case(code)), laptop_profile),
            "");
  EXPECT_EQ(ada.get_client().get_status_text(), phrase::joined_elsewhere);

  EXPECT_THAT(server.try_join(make_code_settings("ada", code), desktop_profile),
              HasSubstr("That code is wrong"));
  EXPECT_EQ(server.try_join({"ada"}, laptop_profile), "");
  EXPECT_NO_THROW(server.connect_client("ada"));
  EXPECT_THAT(to_lower_case(server.get_log() + read_text(temporary_directory / "world.db") +
                            read_text(temporary_directory / "world.db-wal")),
              Not(HasSubstr(to_lower_case(code))));
}

TEST_F(Admission, CodeAttemptsAreRateLimited) {
  TestServer& server = start_server();
  server.connect_client("ada");
  const std::string code =
      server.run_admin_command({{"command", "code"}, {"player", "ada"}})["code"].asString();
  for (int guess = 0; guess < session::credential_attempt_rate.burst; ++guess) {
    server.try_join(make_code_settings("ada", std::to_string(guess)), laptop_profile, cafe_address);
  }

  EXPECT_THAT(server.try_join(make_code_settings("ada", code), laptop_profile, cafe_address),
              HasSubstr("too many tries"));
  EXPECT_EQ(server.try_join(make_code_settings("ada", code), desktop_profile, school_address), "");
}

TEST_F(Admission, AnOperatorRevokesALostDeviceAndAuthorizesItsReplacement) {
  TestServer& server = start_server();
  TestClient thief{server.add_player({"ada"}, cafe_address, laptop_profile)};
  thief.run_command("code");
  const std::string stolen_code = thief.get_report()["code"].asString();

  server.run_admin_command({{"command", "revoke"}, {"player", "ada"}});
  EXPECT_EQ(thief.get_client().get_status_text(), phrase::kicked);
  EXPECT_THAT(server.try_join({"ada"}, laptop_profile), HasSubstr("is taken"));
  EXPECT_THAT(server.try_join(make_code_settings("ada", stolen_code), laptop_profile),
              HasSubstr("That code is wrong"));

  const auto issue_code = [&] {
    return server.run_admin_command({{"command", "code"}, {"player", "ada"}})["code"].asString();
  };
  const std::string expired_code = issue_code();
  server.skip_time(std::chrono::days{8});
  EXPECT_THAT(server.try_join(make_code_settings("ada", expired_code), desktop_profile),
              HasSubstr("That code is wrong"));
  EXPECT_EQ(server.try_join(make_code_settings("ada", issue_code()), desktop_profile), "");
}

TEST_F(Admission, AnAllowListReservesANameForTheHolderOfItsCode) {
  TestServer& server = start_server({.has_allow_list = true});
  EXPECT_THAT(server.try_join({"ada"}, laptop_profile),
              HasSubstr("only those whom its host has named"));

  const std::string code =
      server.run_admin_command({{"command", "allow"}, {"player", "ada"}})["code"].asString();
  EXPECT_THAT(server.try_join({"ada"}, desktop_profile), HasSubstr("is taken"));
  EXPECT_EQ(server.try_join(make_code_settings("ada", code), laptop_profile), "");

  server.run_admin_command({{"command", "disallow"}, {"player", "ada"}});
  EXPECT_TRUE(server.get_world().players.empty());
  EXPECT_THAT(server.try_join({"ada"}, laptop_profile), HasSubstr("only those"));
}

TEST_F(Admission, ABanByNameKeyOrAddressAppliesUntilItIsLiftedOrExpires) {
  TestServer& server = start_server();
  for (const auto& [kind, target] : SortedMap<std::string, std::string>{
           {"player", "ADA"},
           {"key", to_hex(laptop_profile.load_identity("ada").public_key)},
           {"address", "192.0.2.0/24"}}) {
    TestClient ada{server.add_player({"ada"}, cafe_address, laptop_profile)};
    ada.refresh_view();
    server.run_admin_command({{"command", "ban"}, {kind, target}, {"reason", "Be kind."}});
    EXPECT_EQ(ada.get_client().get_status_text(), "You are banned from this server. Be kind.");

    server.crash_and_restart();
    EXPECT_THAT(server.try_join({"ada"}, laptop_profile, cafe_address), HasSubstr("Be kind."));
    EXPECT_EQ(server.try_join({"ben"}, laptop_profile, school_address), "");
    EXPECT_EQ(
        to_lower_case(server.run_admin_command({{"command", "bans"}})["bans"][0][kind].asString()),
        to_lower_case(target));

    EXPECT_EQ(server.run_admin_command({{"command", "unban"}, {kind, target}})["result"],
              "The ban is lifted.");
    EXPECT_EQ(server.try_join({"ada"}, laptop_profile, cafe_address), "");

    server.run_admin_command({{"command", "ban"}, {kind, target}, {"minutes", "5"}});
    EXPECT_EQ(server.try_join({"ada"}, laptop_profile, cafe_address), phrase::banned);
    server.skip_time(6min);
    EXPECT_EQ(server.try_join({"ada"}, laptop_profile, cafe_address), "");
  }
}

// A mock of an external login service, which signs authentication tokens.
class TokenSigner {
 public:
  TokenSigner() {
    crypto_sign_seed_keypair(public_key.data(), secret_key_.data(),
                             protocol::generate_secret_key().data());
  }

  [[nodiscard]] client::JoinSettings create_join_settings(
      const std::string& subject, const std::string& name, client::Profile& profile,
      int lifetime_seconds = 300, const std::string& extra_claims = "",
      const char* header = R"({"alg":"EdDSA"})") const {
    std::string token =
        encode_base64url(header) + '.' +
        encode_base64url(fmt::format(R"({{"sub":"{}","key":"{}","exp":{}{}}})", subject,
                                     to_hex(profile.load_identity(name).public_key),
                                     std::time(nullptr) + lifetime_seconds, extra_claims));
    std::array<std::uint8_t, crypto_sign_BYTES> signature{};
    crypto_sign_detached(signature.data(), nullptr, to_byte_view(token).data(), token.size(),
                         secret_key_.data());
    token += '.' + encode_base64url(to_string_view(signature));
    return {.name = name, .credentials = {.get_auth_token = [token] { return token; }}};
  }

  CryptoKey public_key{};

 private:
  static std::string encode_base64url(std::string_view text) {
    std::array<char, 1024> encoded{};
    return sodium_bin2base64(encoded.data(), encoded.size(), to_byte_view(text).data(), text.size(),
                             sodium_base64_VARIANT_URLSAFE_NO_PADDING);
  }

  std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> secret_key_{};
};

TEST_F(Admission, ATokenAuthenticatesItsAccountFromAnyKeyThatItNames) {
  const TokenSigner signer;
  TestServer& server = start_server({.ticket_key = signer.public_key});

  EXPECT_EQ(server.try_join(signer.create_join_settings("steam:7", "typed", laptop_profile, 300,
                                                        R"(,"name":"Ada")"),
                            laptop_profile),
            "");
  EXPECT_EQ(server.try_join(signer.create_join_settings("steam:7", "anything", desktop_profile),
                            desktop_profile),
            "");

  ASSERT_EQ(server.get_world().players.size(), 1);
  EXPECT_EQ(server.get_world().players.begin()->second.character.name, "Ada");
  EXPECT_THAT(server.try_join(signer.create_join_settings("steam:8", "Ada", laptop_profile),
                              laptop_profile),
              HasSubstr("is taken"));
}

TEST_F(Admission, AMissingForgedStolenOrExpiredTokenIsRejected) {
  const TokenSigner signer;
  TestServer& server = start_server({.ticket_key = signer.public_key});
  ASSERT_EQ(
      server.try_join(signer.create_join_settings("7", "ada", laptop_profile), laptop_profile), "");

  for (const auto& settings :
       {client::JoinSettings{"ada"}, TokenSigner{}.create_join_settings("7", "ada", laptop_profile),
        signer.create_join_settings("7", "ada", desktop_profile),
        signer.create_join_settings("", "ada", laptop_profile)}) {
    EXPECT_THAT(server.try_join(settings, laptop_profile), HasSubstr("needs a ticket"));
  }
  for (const int seconds : {-60, 86'400}) {
    EXPECT_THAT(server.try_join(signer.create_join_settings("7", "ada", laptop_profile, seconds),
                                laptop_profile),
                HasSubstr("out of date"));
  }
}

TEST_F(Admission, TokenTimesAllowAFractionAndAMinuteOfClockSkew) {
  const TokenSigner signer;
  TestServer& server = start_server({.ticket_key = signer.public_key});
  const auto try_join = [&](int seconds, const std::string& extra_claims) {
    return server.try_join(
        signer.create_join_settings("7", "ada", laptop_profile, seconds, extra_claims),
        laptop_profile);
  };
  const auto format_not_before = [](int seconds) {
    return fmt::format(R"(,"nbf":{})", std::time(nullptr) + seconds);
  };

  EXPECT_EQ(try_join(300, ".5"), "");
  EXPECT_EQ(try_join(-20, ""), "");
  EXPECT_EQ(try_join(3620, ""), "");
  EXPECT_EQ(try_join(300, format_not_before(20)), "");
  EXPECT_THAT(try_join(300, format_not_before(120)), HasSubstr("out of date"));
  EXPECT_THAT(try_join(300, R"(,"nbf":"0")"), HasSubstr("needs a ticket"));
}

TEST_F(Admission, ATokenMustBeForThisAudienceAndHaveNoCriticalHeader) {
  const TokenSigner signer;
  TestServer& server = start_server({.ticket_key = signer.public_key, .ticket_audience = "town"});
  const auto can_join = [&](const std::string& extra_claims,
                            const char* header = R"({"alg":"EdDSA"})") {
    return server
        .try_join(
            signer.create_join_settings("7", "ada", laptop_profile, 300, extra_claims, header),
            laptop_profile)
        .empty();
  };

  EXPECT_TRUE(can_join(R"(,"aud":"town")"));
  EXPECT_TRUE(can_join(R"(,"aud":["shop","town"])"));
  EXPECT_FALSE(can_join(R"(,"aud":"shop")"));
  EXPECT_FALSE(can_join(""));
  EXPECT_FALSE(can_join(R"(,"aud":"town")", R"({"alg":"EdDSA","crit":["x"],"x":1})"));
  EXPECT_FALSE(can_join(R"(,"aud":"town")", R"({"alg":"none"})"));
}

TEST_F(Admission, ATokensNameMattersOnlyForANewAccount) {
  const TokenSigner signer;
  start_server().try_join({"ada"}, laptop_profile);
  TestServer& server = start_server({.ticket_key = signer.public_key});
  const std::string long_name_claim = R"(,"name":"abcdefghijklmnopqrstuvwxyz")";

  EXPECT_EQ(
      server.try_join(signer.create_join_settings("7", "ada", laptop_profile, 300, long_name_claim),
                      laptop_profile),
      "");
  EXPECT_EQ(server.get_world().players.begin()->second.character.name, "ada");
  EXPECT_THAT(server.try_join(
                  signer.create_join_settings("8", "ben", desktop_profile, 300, long_name_claim),
                  desktop_profile),
              HasSubstr("Choose a name"));
  EXPECT_THAT(
      server.try_join(signer.create_join_settings("7", "ada", laptop_profile, 300, R"(,"aud":"x")"),
                      laptop_profile),
      HasSubstr("needs a ticket"));
}

}  // namespace
}  // namespace hearsay::test
