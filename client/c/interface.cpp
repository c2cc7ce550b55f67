// Implements the C API. Each function validates its arguments and converts exceptions to error
// codes.

#ifdef _WIN32
#define HEARSAY_API __declspec(dllexport)
#else
#define HEARSAY_API __attribute__((visibility("default")))
#endif

#include <mutex>
#include <utility>

#include <fmt/core.h>
#include <hearsay/client.h>

#include "client/c/client_instance.h"
#include "client/core/player_action.h"
#include "shared/core/clock.h"
#include "shared/core/limits.h"

namespace hearsay::c {
namespace {

constexpr int max_screen_dimension = 1 << 16;

struct HandleTable {
  std::mutex mutex;
  std::map<HearsayClient, ClientInstance> instances;
  HearsayClient last_handle = 0;
};

// Returns the process-wide handle table. It is never destroyed, because an engine may call the API
// during process exit.
HandleTable& get_handle_table() {
  static auto* const handle_table = new HandleTable;
  return *handle_table;
}

// The calling thread's last error message. The buffer has a fixed size, so that recording an error
// cannot fail.
thread_local std::array<char, 512> last_error{};

int record_error(int code, std::string_view message) {
  message = message.substr(0, last_error.size() - 1);
  last_error.at(message.copy(last_error.data(), get_valid_utf8_length(message))) = '\0';
  return code;
}

// Calls `function` with the handle table locked. Returns `HEARSAY_OK`, or the error code for the
// exception that it throws.
template <class Function>
int run_with_error_handling(Function function) noexcept {
  try {
    const std::scoped_lock lock{get_handle_table().mutex};
    function();
    return HEARSAY_OK;
  } catch (const ApiError& error) {
    return record_error(error.code, error.what());
  } catch (const std::exception& error) {
    return record_error(HEARSAY_ERROR_FAILED, error.what());
  } catch (...) {
    return record_error(HEARSAY_ERROR_FAILED,
                        "the call failed with an exception of an unknown type");
  }
}

template <class Function>
int run_with_instance(HearsayClient client, Function function) noexcept {
  return run_with_error_handling([&] {
    const auto it = get_handle_table().instances.find(client);
    if (it == get_handle_table().instances.end()) {
      throw ApiError{HEARSAY_ERROR_STALE,
                     fmt::format("client handle {} is invalid; it may have been closed", client)};
    }
    function(it->second);
  });
}

// Calls `function` and flushes the transport, so that the request is sent immediately instead of at
// the next poll.
template <class Function>
int run_and_flush(HearsayClient client, Function function) noexcept {
  return run_with_instance(client, [&](ClientInstance& instance) {
    function(instance);
    instance.get_client().flush();
  });
}

void check_argument(bool is_valid, const char* error_message) {
  if (!is_valid) {
    throw ApiError{HEARSAY_ERROR_RANGE, error_message};
  }
}

template <class T>
T& require_non_null(T* pointer) {
  if (pointer == nullptr) {
    throw ApiError{HEARSAY_ERROR_NULL, "a required pointer argument is null"};
  }
  return *pointer;
}

// Value-initializes the output parameter `*pointer`, so that it is zero if the call fails.
template <class T>
T& reset_output(T* pointer) {
  return require_non_null(pointer) = {};
}

std::string read_utf8_argument(const char* text) {
  std::string value{&require_non_null(text)};
  check_argument(is_utf8(value), "a string argument is not valid UTF-8");
  return value;
}

std::string read_optional_utf8_argument(const char* text) {
  return text != nullptr ? read_utf8_argument(text) : "";
}

// Returns `intent` if its encoding fits in one message and can be decoded, and throws otherwise.
// The server would disconnect a client that sent an invalid request.
template <class T>
T validate_intent(T intent) {
  const Bytes bytes = protocol::encode_request(Intent{intent});
  check_argument(bytes.size() + protocol::Cipher::tag_bytes <= protocol::max_client_message_bytes &&
                     protocol::decode_request(bytes),
                 "a string argument exceeds the size limit of the request; shorten it");
  return intent;
}

void send_intent(ClientInstance& instance, const auto& intent) {
  const Intent validated_intent = validate_intent(intent);
  instance.get_connection().get_request_sender().send_intent(validated_intent);
}

// Returns the node at `path`. Throws if its kind is not in `allowed_kinds` or it has no value.
Node require_node(ClientInstance& instance, const char* path,
                  std::initializer_list<TypeDescriptor::Kind> allowed_kinds) {
  const Node node = instance.read_node(&require_non_null(path));
  if (std::ranges::count(allowed_kinds, node.descriptor->kind) == 0) {
    throw ApiError{
        HEARSAY_ERROR_TYPE,
        fmt::format("the value at {} has a different type; read it with hearsay_json", path)};
  }
  if (node.value == nullptr) {
    throw ApiError{HEARSAY_ERROR_ABSENT, fmt::format("there is currently no value at {}", path)};
  }
  return node;
}

client::JoinSettings make_join_settings(const HearsayOptions& options) {
  client::JoinSettings settings{.name = read_utf8_argument(options.name),
                                .downloads_assets = options.wants_pictures != 0,
                                .language = read_optional_utf8_argument(options.language),
                                .credentials = {read_optional_utf8_argument(options.password),
                                                read_optional_utf8_argument(options.code)}};
  check_argument(is_valid_player_name(settings.name),
                 "name must be 1 to 24 printable characters, with no leading or trailing space");
  check_argument(settings.language.empty() || is_language_tag(settings.language),
                 "language must be a language tag, such as fr or pt-BR");
  check_argument(
      std::max(settings.credentials.password.size(), settings.credentials.account_code.size()) <=
          max_password_bytes,
      fmt::format("password and code must each be at most {} bytes", max_password_bytes).c_str());
  return settings;
}

// `hearsay_act` casts `action` to `client::PlayerAction`, so the numeric values must match.
static_assert(HEARSAY_PRESS_A == std::to_underlying(client::PlayerAction::press_a));
static_assert(HEARSAY_PRESS_X == std::to_underlying(client::PlayerAction::press_x));
static_assert(HEARSAY_LEAVE == std::to_underlying(client::PlayerAction::end_conversation));
static_assert(HEARSAY_ATTACK == std::to_underlying(client::PlayerAction::attack));
static_assert(HEARSAY_DROP == std::to_underlying(client::PlayerAction::drop));
static_assert(HEARSAY_SPLIT == std::to_underlying(client::PlayerAction::split));
static_assert(HEARSAY_ASK_FOR_CODE ==
              std::to_underlying(client::PlayerAction::request_account_code));

}  // namespace
}  // namespace hearsay::c

using namespace hearsay;
using namespace hearsay::c;

const char* hearsay_error() {
  return last_error.data();
}

const char* hearsay_version() {
  return HEARSAY_VERSION;
}

int hearsay_connect(const HearsayOptions* options, HearsayClient* client) {
  return run_with_error_handling([&] {
    HearsayClient& new_handle = reset_output(client);
    const auto server_address =
        protocol::parse_address(read_utf8_argument(require_non_null(options).address));
    check_argument(server_address.has_value(), "address must be HOST:PORT, such as 127.0.0.1:7777");

    get_handle_table().instances.try_emplace(get_handle_table().last_handle + 1, *server_address,
                                             read_optional_utf8_argument(options->profile),
                                             make_join_settings(*options));
    new_handle = ++get_handle_table().last_handle;
  });
}

int hearsay_use_ticket(HearsayClient client, const char* ticket) {
  return run_with_instance(
      client, [&](ClientInstance& instance) { instance.auth_token = read_utf8_argument(ticket); });
}

int hearsay_poll(HearsayClient client) {
  return run_with_instance(client, [](ClientInstance& instance) { instance.poll(read_clock()); });
}

int hearsay_close(HearsayClient client) {
  return run_with_instance(
      client, [&](ClientInstance& /*instance*/) { get_handle_table().instances.erase(client); });
}

int hearsay_text(HearsayClient client, const char* path, const char** text) {
  return run_with_instance(client, [&](ClientInstance& instance) {
    require_non_null(text) = "";
    const Node node = require_node(instance, path, {TypeDescriptor::Kind::string});
    *text = instance.retain_string(node.descriptor->get_string(node.value)).c_str();
  });
}

int hearsay_number(HearsayClient client, const char* path, double* number) {
  return run_with_instance(client, [&](ClientInstance& instance) {
    reset_output(number);
    const Node node =
        require_node(instance, path, {TypeDescriptor::Kind::number, TypeDescriptor::Kind::boolean});
    *number = node.descriptor->get_number(node.value);
  });
}

int hearsay_count(HearsayClient client, const char* path, size_t* count) {
  return run_with_instance(client, [&](ClientInstance& instance) {
    reset_output(count);
    const Node node = require_node(
        instance, path,
        {TypeDescriptor::Kind::list, TypeDescriptor::Kind::table, TypeDescriptor::Kind::record});
    *count = node.descriptor->count_children(node.value);
  });
}

int hearsay_json(HearsayClient client, const char* path, const char** json) {
  return run_with_instance(client, [&](ClientInstance& instance) {
    require_non_null(json) = "null";
    *json = instance.retain_string(to_json(instance.read_node(&require_non_null(path)))).c_str();
  });
}

int hearsay_translate(HearsayClient client, const char* text, const char** translated) {
  return run_with_instance(client, [&](ClientInstance& instance) {
    require_non_null(translated) = "";
    const std::string source_text = read_utf8_argument(text);
    const client::WorldConnection* connection = instance.get_client().get_connection();
    *translated =
        instance
            .retain_string(connection != nullptr ? connection->translate(source_text)
                                                 : instance.get_client().translate(source_text))
            .c_str();
  });
}

int hearsay_locate(HearsayClient client, const char* entity, int* x, int* y) {
  return run_with_instance(client, [&](ClientInstance& instance) {
    reset_output(x);
    reset_output(y);
    const std::string name = read_utf8_argument(entity);
    const auto position = instance.get_connection().get_body_sampler().find_position(name);
    if (!position) {
      throw ApiError{HEARSAY_ERROR_ABSENT, "no entity on this map is named " + quote_string(name)};
    }
    *x = position->x;
    *y = position->y;
  });
}

int hearsay_file(HearsayClient client, const char* hash, const uint8_t** bytes, size_t* size) {
  return run_with_instance(client, [&](ClientInstance& instance) {
    reset_output(bytes);
    reset_output(size);
    const auto parsed_hash = protocol::parse_key(read_utf8_argument(hash));
    check_argument(parsed_hash.has_value(), "hash must be 64 hexadecimal digits");

    const Bytes& file = instance.load_file(*parsed_hash);
    *bytes = file.data();
    *size = file.size();
  });
}

int hearsay_set_screen(HearsayClient client, int width, int height) {
  return run_with_instance(client, [&](ClientInstance& instance) {
    check_argument(std::min(width, height) > 0 && std::max(width, height) <= max_screen_dimension,
                   "width and height must be from 1 to 65536");
    instance.screen_size = {width, height};
  });
}

int hearsay_walk(HearsayClient client, int heading) {
  return run_with_instance(client, [&](ClientInstance& instance) {
    check_argument(heading >= HEARSAY_STAND && heading < heading_count,
                   "heading must be from 0 to 255, or HEARSAY_STAND");
    instance.set_heading(heading == HEARSAY_STAND
                             ? std::nullopt
                             : std::optional{rotate_heading(Heading::east, heading)});
  });
}

int hearsay_walk_to(HearsayClient client, int x, int y, int reach) {
  return run_with_instance(client,
                           [&](ClientInstance& instance) { instance.walk_to({x, y}, reach); });
}

int hearsay_act(HearsayClient client, int action) {
  return run_and_flush(client, [&](ClientInstance& instance) {
    check_argument(action >= HEARSAY_PRESS_A && action <= HEARSAY_ASK_FOR_CODE,
                   "action must be from HEARSAY_PRESS_A to HEARSAY_ASK_FOR_CODE");
    client::perform_action(instance.get_connection(), static_cast<client::PlayerAction>(action));
  });
}

int hearsay_choose(HearsayClient client, int option) {
  return run_and_flush(client, [&](ClientInstance& instance) {
    const auto& dialogue_view = instance.get_connection().get_view().dialogue_view;
    check_argument(dialogue_view && option >= 0 && option < std::ssize(dialogue_view->options),
                   "option must be an index into /speech/options");
    instance.get_connection().get_request_sender().choose_option(static_cast<std::uint8_t>(option));
  });
}

int hearsay_open_panel(HearsayClient client, const char* kind, const char* subject) {
  return run_and_flush(client, [&](ClientInstance& instance) {
    send_intent(instance, OpenPanelRequest{read_utf8_argument(kind), read_utf8_argument(subject)});
  });
}

int hearsay_answer_panel(HearsayClient client, const char* verb, const char* row, int count) {
  return run_and_flush(client, [&](ClientInstance& instance) {
    check_argument(count > 0 && count <= max_item_count, "count must be from 1 to 9999999");
    const PanelAction panel_action =
        validate_intent(PanelAction{0, read_utf8_argument(verb), read_utf8_argument(row), count});
    instance.get_connection().get_request_sender().send_panel_action(panel_action.verb,
                                                                     panel_action.row_id, count);
  });
}

int hearsay_say(HearsayClient client, int audience, const char* to, const char* text) {
  return run_and_flush(client, [&](ClientInstance& instance) {
    check_argument(audience >= HEARSAY_TO_NEARBY && audience <= HEARSAY_TO_ONE,
                   "audience must be HEARSAY_TO_NEARBY, HEARSAY_TO_EVERYONE or HEARSAY_TO_ONE");
    send_intent(instance, SendChat{static_cast<ChatScope>(audience), read_utf8_argument(to),
                                   read_utf8_argument(text)});
  });
}

int hearsay_ignore(HearsayClient client, const char* player, int ignores) {
  return run_and_flush(client, [&](ClientInstance& instance) {
    send_intent(instance, Ignore{read_utf8_argument(player), ignores != 0});
  });
}

int hearsay_mark(HearsayClient client, const char* note) {
  return run_and_flush(client, [&](ClientInstance& instance) {
    send_intent(instance, AddRecordingMarker{read_utf8_argument(note)});
  });
}
