#include <algorithm>
#include <map>
#include <ranges>
#include <stdexcept>

#include <gmock/gmock.h>

#include "shared/core/strings.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using client::Client;

std::string generate_random_bytes(std::size_t byte_count) {
  Random random{1};
  std::string text(byte_count, ' ');
  std::ranges::generate(text, [&] { return static_cast<char>(random.generate_bits()); });
  return text;
}

TestWorld create_world_with_image(const std::string& image, const std::string& file = "tiles.png") {
  return TestWorld{}.add_file(file, image).add_file("field.tmx", R"(
      <map orientation="orthogonal" width="3" height="3" tilewidth="16" tileheight="16">
       <imagelayer><image source=")" + file + R"("/></imagelayer>
       <objectgroup><object type="start" x="24" y="24"/></objectgroup>
      </map>)");
}

// A test client that requests images in the same way as the SDL client.
struct DownloadingClient {
  DownloadingClient(TestServer& test_server, client::Profile& profile)
      : server{test_server},
        transport{server.get_network().open_client()},
        client{*transport, profile, {"ada", "example.org:7777", true, true}} {}

  // Updates the client until it has joined or is rejected. Returns the download progress after each
  // batch.
  std::vector<double> download_and_join() {
    std::vector<double> progress;
    // The deadline is in simulated time.
    const Time deadline = server.get_network().get_time() + 10min;
    while (client.get_connection() == nullptr && client.get_state() != Client::State::rejected) {
      if (server.get_network().get_time() > deadline) {
        throw std::runtime_error{"the client did not join within 10 minutes: " +
                                 client.get_status_text()};
      }
      client.update(server.advance_one_batch());
      progress.push_back(client.get_download_progress());
    }
    return progress;
  }

  TestServer& server;
  std::unique_ptr<protocol::ClientTransport> transport;
  Client client;
};

TEST(Downloads, AMultiChunkImageArrivesIntactAndIsFetchedOnce) {
  const std::string image = generate_random_bytes(600'000);
  TestServer server{create_world_with_image(image)};
  client::Profile profile;
  const auto measure_join_bytes = [&] {
    DownloadingClient ada{server, profile};
    ada.download_and_join();
    return ada.client.get_connection()->get_secure_connection().get_bytes_received();
  };

  EXPECT_GT(measure_join_bytes(), image.size());
  EXPECT_LT(measure_join_bytes(), 1000);
  EXPECT_TRUE(profile.load_cached_file(protocol::compute_sha256(to_byte_view(image))));
}

TEST(Downloads, ProgressIsMonotonicAndNoBatchExceedsTheByteLimit) {
  TestServer server{create_world_with_image(generate_random_bytes(4 << 20))};
  std::map<Time, std::size_t> bytes_by_batch;
  server.get_network().set_packet_listener([&](const auto& packet) {
    bytes_by_batch[server.get_network().get_time()] += packet.event.bytes.size();
  });
  client::Profile profile;

  const std::vector<double> progress = DownloadingClient{server, profile}.download_and_join();

  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_THAT(progress, testing::Contains(testing::DoubleNear(0.5, 0.1)));
  EXPECT_LT(std::ranges::max(std::views::values(bytes_by_batch)),
            session::max_download_bytes_per_batch * 11 / 10);
}

TEST(Downloads, TheCacheNamesFilesByHashAndReplacesACorruptFile) {
  TemporaryDirectory temporary_directory;
  TestServer server{create_world_with_image("a picture", "art/..png")};
  client::Profile profile{temporary_directory / "profile"};
  const std::string cache_path =
      "profile/cache/" + to_hex(protocol::compute_sha256(to_byte_view("a picture")));
  temporary_directory.write(cache_path, "damaged");

  DownloadingClient{server, profile}.download_and_join();

  EXPECT_EQ(read_text(temporary_directory / cache_path), "a picture");
  for (const auto& file :
       std::filesystem::directory_iterator{temporary_directory / "profile/cache"}) {
    EXPECT_EQ(file.path().filename(),
              to_hex(protocol::compute_sha256(to_byte_view(read_text(file)))));
  }
}

TEST(Downloads, AFileThatDoesNotMatchItsHashIsRejected) {
  Content content = *create_world_with_image("a picture").load_content();
  content.downloads.at(protocol::compute_sha256(to_byte_view("a picture"))).front() = 'A';
  TestServer server{std::make_shared<const Content>(content)};
  client::Profile profile;
  DownloadingClient ada{server, profile};

  ada.download_and_join();

  EXPECT_EQ(ada.client.get_status_text(), "The server sent a damaged file; tell its host.");
}

}  // namespace
}  // namespace hearsay::test
