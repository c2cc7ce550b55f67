#ifndef HEARSAY_CLIENT_H
#define HEARSAY_CLIENT_H

// The Hearsay client API for any engine. Connect, poll once per frame, read the view, and send
// intents.
//
// All strings are UTF-8. Coordinates are in millimetres, and y increases to the south. Any thread
// may call any function. A returned string or file is valid until that client is next polled or is
// closed. Each function that returns an int returns HEARSAY_OK or one of the error codes.

#include <stddef.h>
#include <stdint.h>

#ifndef HEARSAY_API
#define HEARSAY_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// A client handle. A valid handle is never 0 and is never reused.
typedef uint64_t HearsayClient;

// The result codes. All enumerations are passed and returned as plain ints, so that any language
// can use them.
enum {
  HEARSAY_OK = 0,
  HEARSAY_ERROR_NULL = 1,         // A required pointer is null.
  HEARSAY_ERROR_STALE = 2,        // The handle is closed or was never valid.
  HEARSAY_ERROR_RANGE = 3,        // A number or string argument is invalid.
  HEARSAY_ERROR_ABSENT = 4,       // The requested value is currently absent.
  HEARSAY_ERROR_TYPE = 5,         // The value has a different type.
  HEARSAY_ERROR_NOT_PLAYING = 6,  // The client is not currently in the world.
  HEARSAY_ERROR_FAILED = 7        // A system or internal operation failed.
};

// Returns the error message of the last call that failed on this thread.
HEARSAY_API const char* hearsay_error(void);

// Returns the library's version string.
HEARSAY_API const char* hearsay_version(void);

// Connecting

// The options for `hearsay_connect`. `address` and `name` are required, and the other fields may be
// null or 0.
typedef struct HearsayOptions {
  const char* address;  // HOST:PORT
  const char* name;
  const char* profile;   // The directory for keys, known servers and the cache.
  const char* language;  // A language tag, such as "fr".
  const char* password;
  const char* code;    // A one-time code, which adds this profile's key to the account.
  int wants_pictures;  // Nonzero to download images and sounds as well as maps.
} HearsayOptions;

// Creates a client from `options` and stores its handle in `*client`. No packet is sent until the
// first poll. The client reconnects automatically if the connection is lost.
HEARSAY_API int hearsay_connect(const HearsayOptions* options, HearsayClient* client);

// Sets the authentication token from the game's own login, for all later connections. `ticket` must
// name the public key at "/key".
HEARSAY_API int hearsay_use_ticket(HearsayClient client, const char* ticket);

// Processes received messages, advances the player's movement and refreshes the view. Call this
// once per frame, and at least 20 times per second. It never waits for the network.
HEARSAY_API int hearsay_poll(HearsayClient client);

// Disconnects and destroys `client`, which invalidates the handle.
HEARSAY_API int hearsay_close(HearsayClient client);

// Reading the view. The view is a tree, and each `path` is a JSON Pointer, such as
// "/speech/options/0/text".

// Stores the string at `path` in `*text`.
HEARSAY_API int hearsay_text(HearsayClient client, const char* path, const char** text);

// Stores the number at `path` in `*number`. A boolean is read as 0 or 1.
HEARSAY_API int hearsay_number(HearsayClient client, const char* path, double* number);

// Stores the number of elements or fields of the value at `path` in `*count`.
HEARSAY_API int hearsay_count(HearsayClient client, const char* path, size_t* count);

// Serializes the value at `path` as JSON, and stores the string in `*json`.
HEARSAY_API int hearsay_json(HearsayClient client, const char* path, const char** json);

// Translates `text`, which is a name, a verb or a user interface string, into the player's
// language, and stores the result in `*translated`.
HEARSAY_API int hearsay_translate(HearsayClient client, const char* text, const char** translated);

// Stores the current position of the entity or NPC named `thing` in `*x` and `*y`. Returns
// HEARSAY_ERROR_ABSENT if that entity is not on this map.
HEARSAY_API int hearsay_locate(HearsayClient client, const char* thing, int* x, int* y);

// Stores the content of an image or sound file in `*bytes` and `*size`. `hash` is the file's hash
// in the view. Returns HEARSAY_ERROR_ABSENT if the file has not been downloaded.
HEARSAY_API int hearsay_file(HearsayClient client, const char* hash, const uint8_t** bytes,
                             size_t* size);

// Sets the screen size, in pixels, for which "/camera" is computed. The default is 1280 by 720.
HEARSAY_API int hearsay_set_screen(HearsayClient client, int width, int height);

// Sending intents. "/is_waiting" is true until the server has responded, and "/refusal" then holds
// the reason if the request was rejected.

enum { HEARSAY_STAND = -1 };

// Moves the player along `heading` until the next `hearsay_walk` or `hearsay_walk_to`. `heading` is
// from 0 to 255, clockwise from east, or HEARSAY_STAND to stop.
HEARSAY_API int hearsay_walk(HearsayClient client, int heading);

// Starts to move the player along a path to within `reach` of (`x`, `y`). "/is_on_the_way" is true
// while the path is being followed. Returns HEARSAY_ERROR_ABSENT if there is no path.
HEARSAY_API int hearsay_walk_to(HearsayClient client, int x, int y, int reach);

enum {
  // Presses A on the displayed conversation, banner, panel or prompt. If none is displayed, the
  // player jumps.
  HEARSAY_PRESS_A = 0,
  HEARSAY_PRESS_X = 1,
  HEARSAY_LEAVE = 2,  // Closes the conversation or panel.
  HEARSAY_ATTACK = 3,
  HEARSAY_DROP = 4,
  HEARSAY_SPLIT = 5,
  HEARSAY_ASK_FOR_CODE = 6
};

// Performs `action`, which is one of the constants above.
HEARSAY_API int hearsay_act(HearsayClient client, int action);

// Selects the element of "/speech/options" at the zero-based index `option`.
HEARSAY_API int hearsay_choose(HearsayClient client, int option);

// Opens a panel. `kind` is "bag", "journal", "party", "newspaper" or "trade". `subject` is the
// other player's name for "trade", and "" otherwise.
HEARSAY_API int hearsay_open_panel(HearsayClient client, const char* kind, const char* subject);

// Applies `verb` to the row whose id is `row`, with the quantity `count`. `verb` is one of that
// row's verbs, or "" to close the panel.
HEARSAY_API int hearsay_answer_panel(HearsayClient client, const char* verb, const char* row,
                                     int count);

enum { HEARSAY_TO_NEARBY = 0, HEARSAY_TO_EVERYONE = 1, HEARSAY_TO_ONE = 2 };

// Sends the chat message `text` to `audience`. `to` is the recipient's name for HEARSAY_TO_ONE, and
// "" otherwise.
HEARSAY_API int hearsay_say(HearsayClient client, int audience, const char* to, const char* text);

// Ignores `player` if `ignores` is nonzero, and stops ignoring that player otherwise.
HEARSAY_API int hearsay_ignore(HearsayClient client, const char* player, int ignores);

// Adds a marker with the text `note` at the current time in the server's recording, for example to
// report a bug.
HEARSAY_API int hearsay_mark(HearsayClient client, const char* note);

#ifdef __cplusplus
}
#endif

#endif
