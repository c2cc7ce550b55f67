// Passes the input to every decoder, and checks that each decoded message has a stable encoding
// round trip.

#include "protocol/codec/messages.h"
#include "server/content/load.h"
#include "shared/core/compression.h"
#include "tests/fuzz/target.h"

namespace hearsay::test {
namespace {

void check_codec_round_trip(const Bytes& bytes, auto decode, auto encode) {
  if (const auto message = decode(bytes)) {
    const Bytes encoded_bytes = encode(*message);
    const auto decoded_message = decode(encoded_bytes);
    check_invariant(decoded_message.has_value(),
                    "a decoded message can be encoded and decoded again");
    check_invariant(encode(*decoded_message) == encoded_bytes,
                    "a message's encoding is stable across round trips");
  }
}

void fuzz_message(ByteView input) {
  const Bytes bytes(input.begin(), input.end());
  check_codec_round_trip(bytes, protocol::decode_hello, protocol::encode_hello);
  check_codec_round_trip(bytes, protocol::decode_request, protocol::encode_request);
  check_codec_round_trip(bytes, protocol::decode_updates, protocol::encode_updates);
  check_codec_round_trip(bytes, protocol::decode_snapshot, protocol::encode_snapshot);
  check_codec_round_trip(bytes, protocol::decode_chunk_request, protocol::encode_chunk_request);
  check_codec_round_trip(bytes, protocol::decode_chunk, protocol::encode_chunk);
  check_codec_round_trip(bytes, protocol::decode_map, protocol::encode_map);

  // Compress the input here, because a mutated compressed map would always fail its checksum.
  check_codec_round_trip(compress(bytes), protocol::decode_map, protocol::encode_map);
}

// Appends a default value of each alternative to `messages`, so that a new message type gets a seed
// automatically.
template <class... Alternatives>
void add_default_alternatives(std::vector<std::variant<Alternatives...>>& messages) {
  (messages.emplace_back(Alternatives{}), ...);
}

std::vector<Intent> create_sample_intents() {
  std::vector<Intent> intents{Walk{Ticks{5}, Heading::east},
                              Press{"altar", "Swap", "day"},
                              DialogueResponse{3, 1},
                              CarriedObjectAction{CarriedObjectAction::Operation::split, "day"},
                              PanelAction{4, "Buy", "bread", 2},
                              SendChat{ChatScope::direct, "ben", "hi"}};
  add_default_alternatives(intents);
  return intents;
}

std::vector<Update> create_sample_updates() {
  const ImageRegion appearance{{9}, 7, 1, 2, 3, 4};
  const PanelRow row{"coins", "Coins", 5, "shiny", {"Take"}};
  std::vector<Update> updates{
      MapEntry{"town", {1}, BodyId{2}, {}, 200, 300, {{"Talk", "Parler"}}},
      UiElementUpdate<Prompt>{Prompt{"mara", {"Talk"}, "day", "A day", {"well"}}},
      UiElementUpdate<DialogueView>{
          DialogueView{7, "mara", "Mara", false, "Well?", {{"Work"}, {"No", false}}}},
      UiElementUpdate<Banner>{Banner{1, "Dawn"}},
      UiElementUpdate<Panel>{Panel{2, "loot", "You found", "Dust.", {row}, "mara", appearance}},
      Cue{"sound chime", FileHash{3}},
      EntityView{"day", true, false, Point{1, 2}, BodyId{1}, "Day", appearance},
      QuestView{"letter", QuestStatus::ready, "A letter", {row}},
      QuestMarkers{{{"mara"}}},
      PartyView{{{"bram", "Bram", "bram", BodyId{3}, 2, 5, 9}}}};
  add_default_alternatives(updates);
  return updates;
}

std::vector<Bytes> create_message_seeds() {
  const SnapshotDelta snapshot{
      Ticks{900},
      {BodyId{3}},
      {{BodyId{4}, "Åda"}},
      {{BodyId{4}, {Ticks{898}, {1500, 2500}, {Heading::west, 200, true}}}},
      false,
      {{BodyId{4}, {Ticks{899}, Ticks{930}, 5, Ticks{890}, AnimationState{}}}}};
  std::vector<Bytes> seeds{protocol::encode_hello({"ada", "fr", "password", "code", "ticket"}),
                           protocol::encode_request(protocol::AccountCodeRequest{}),
                           protocol::encode_snapshot(snapshot),
                           protocol::encode_request(protocol::Sync{}),
                           protocol::encode_chunk_request({{1}, protocol::chunk_bytes}),
                           protocol::encode_chunk({{1}, 0, 3, {1, 2, 3}})};

  for (const Intent& intent : create_sample_intents()) {
    seeds.push_back(protocol::encode_request(intent));
  }
  for (const Update& update : create_sample_updates()) {
    seeds.push_back(protocol::encode_updates({&update, 1}));
  }
  for (const char* world : {"starter", "town"}) {
    const auto content = content::load_world(content::WorldFiles::create_from_directory(
                                                 get_sample_worlds_directory() / world))
                             .content;
    for (const Map& map : content->maps) {
      const Bytes& compressed_map = content->downloads.at(map.client_map_hash);
      seeds.push_back(compressed_map);
      seeds.push_back(decompress(compressed_map, max_file_bytes).value());
    }
  }
  return seeds;
}

const FuzzTarget message_target{"message", fuzz_message, create_message_seeds};

}  // namespace
}  // namespace hearsay::test
