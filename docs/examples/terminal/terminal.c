// A Hearsay client for the terminal, in C: terminal HOST:PORT NAME [PROFILE]

#include <hearsay/client.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#include <time.h>
#endif

enum { frame_ms = 10, max_line_bytes = 500 };

static HearsayClient client;

// View accessors. An absent value reads as an empty string or 0.

static const char* get_text(const char* path) {
  const char* text = "";
  hearsay_text(client, path, &text);
  return text;
}

static int get_number(const char* path) {
  double number = 0;
  hearsay_number(client, path, &number);
  return (int)number;
}

static int get_count(const char* path) {
  size_t count = 0;
  hearsay_count(client, path, &count);
  return (int)count;
}

// Returns `field` of the element `index` of `list`, as in ("/speech/options", 2, "/text").
static const char* get_element_text(const char* list, int index, const char* field) {
  char path[100];
  snprintf(path, sizeof path, "%s/%d%s", list, index, field);
  return get_text(path);
}

static const char* translate_text(const char* text) {
  hearsay_translate(client, text, &text);
  return text;
}

// The main loop. A game polls once per frame.

static void run_frame(void) {
#ifdef _WIN32
  Sleep(frame_ms);
#else
  nanosleep(&(struct timespec){.tv_nsec = frame_ms * 1000000L}, NULL);
#endif
  if (hearsay_poll(client) != HEARSAY_OK || strcmp(get_text("/state"), "refused") == 0) {
    fprintf(stderr, "%s\n", *get_text("/status") ? get_text("/status") : hearsay_error());
    hearsay_close(client);
    exit(1);
  }

  // Each of these is in the view for one poll only.
  if (*get_text("/refusal")) {
    printf("! %s\n", get_text("/refusal"));
  }
  for (int line = 0; line < get_count("/chat"); ++line) {
    printf("<%s> %s\n", get_element_text("/chat", line, "/speaker"),
           get_element_text("/chat", line, "/text"));
  }
  fflush(stdout);
}

static void wait_until_idle(void) {
  while (strcmp(get_text("/state"), "playing") != 0 || get_number("/is_waiting") ||
         get_number("/is_on_the_way")) {
    run_frame();
  }
}

// Output

static void print_panel(void) {
  printf("[%s] %s\n", get_text("/panel/title"), get_text("/panel/text"));
  for (int row = 0; row < get_count("/panel/rows"); ++row) {
    printf("  %d. %s %s  %s\n", row + 1,
           translate_text(get_element_text("/panel/rows", row, "/verbs/0")),
           get_element_text("/panel/rows", row, "/label"),
           get_element_text("/panel/rows", row, "/note"));
  }
}

static void print_dialogue(void) {
  printf("%s: %s\n", get_text("/speech/speaker"), get_text("/speech/text"));
  for (int option = 0; option < get_count("/speech/options"); ++option) {
    printf("  %d. %s\n", option + 1, get_element_text("/speech/options", option, "/text"));
  }
}

static bool is_dialogue_open(void) {
  return get_count("/speech") > 0 && !get_number("/speech/is_pause");
}

static void print_view(void) {
  if (*get_text("/banner/text")) {
    printf("* %s *\n", get_text("/banner/text"));
  }

  if (is_dialogue_open()) {
    print_dialogue();
  } else if (get_count("/panel") > 0) {
    print_panel();
  } else {
    printf("You have %d coins. In view:", get_number("/items/coins/count"));
    for (int body_index = 0; body_index < get_count("/figures") - 1; ++body_index) {
      printf(" %s", get_element_text("/figures", body_index, "/look"));
    }
    printf("\n");
  }

  for (int verb = 0; verb < get_count("/prompt/verbs"); ++verb) {
    printf("  [%c] %s %s\n", "ax"[verb],
           translate_text(get_element_text("/prompt/verbs", verb, "")), get_text("/prompt/target"));
  }
  fflush(stdout);
}

// Commands

// Walks until `entity_name` is the target of the prompt. It retries for a few seconds, because the
// entity may move and a banner may hide the prompt.
static int walk_to_entity(const char* entity_name) {
  int result = HEARSAY_OK;
  for (int attempt = 0; attempt < 12 && strcmp(get_text("/prompt/target"), entity_name) != 0;
       ++attempt) {
    int x = 0;
    int y = 0;
    if ((result = hearsay_locate(client, entity_name, &x, &y)) != HEARSAY_OK ||
        (result = hearsay_walk_to(client, x, y, 1200)) != HEARSAY_OK) {
      break;
    }
    wait_until_idle();
    for (int frame = 0; frame < 400 / frame_ms; ++frame) {
      run_frame();
    }
  }
  return result;
}

static int choose_option(int index) {
  if (is_dialogue_open() || index < 0 || index >= get_count("/panel/rows")) {
    return hearsay_choose(client, index);
  }
  return hearsay_answer_panel(client, get_element_text("/panel/rows", index, "/verbs/0"),
                              get_element_text("/panel/rows", index, "/id"), 1);
}

static int run_command(const char* command) {
  char* end = NULL;
  const long number = strtol(command, &end, 10);
  if (end != command && *end == '\0' && number > 0 && number < 1000) {
    return choose_option((int)number - 1);
  }
  if (strcmp(command, "a") == 0 || strcmp(command, "x") == 0) {
    return hearsay_act(client, *command == 'a' ? HEARSAY_PRESS_A : HEARSAY_PRESS_X);
  }
  if (strcmp(command, "leave") == 0) {
    return hearsay_act(client, HEARSAY_LEAVE);
  }
  if (strcmp(command, "bag") == 0 || strcmp(command, "journal") == 0) {
    return hearsay_open_panel(client, command, "");
  }
  if (strncmp(command, "goto ", 5) == 0) {
    return walk_to_entity(command + 5);
  }
  if (strncmp(command, "say ", 4) == 0) {
    return hearsay_say(client, HEARSAY_TO_NEARBY, "", command + 4);
  }
  puts("Write goto NAME, a, x, a number, leave, bag, journal or say TEXT.");
  return HEARSAY_OK;
}

// Standard input is read on a separate thread, because polling must continue while the read blocks.

static char input_line[max_line_bytes];
static atomic_bool has_line;
static atomic_bool is_end_of_input;

#ifdef _WIN32
static DWORD WINAPI read_line(void* unused) {
#else
static void* read_line(void* unused) {
#endif
  (void)unused;
  is_end_of_input = fgets(input_line, sizeof input_line, stdin) == NULL;
  input_line[strcspn(input_line, "\r\n")] = '\0';
  has_line = true;
  return 0;
}

static bool wait_for_line(void) {
  has_line = false;
#ifdef _WIN32
  HANDLE reader = CreateThread(NULL, 0, read_line, NULL, 0, NULL);
  if (reader == NULL || !CloseHandle(reader)) {
    return false;
  }
#else
  pthread_t reader;
  if (pthread_create(&reader, NULL, read_line, NULL) != 0 || pthread_detach(reader) != 0) {
    return false;
  }
#endif
  while (!has_line) {
    run_frame();
  }
  return !is_end_of_input;
}

int main(int argc, char** argv) {
  if (argc < 3 || argc > 4) {
    fprintf(stderr, "Usage: %s HOST:PORT NAME [PROFILE]\n", argv[0]);
    return 2;
  }
#ifdef _WIN32
  SetConsoleOutputCP(CP_UTF8);
#endif

  const HearsayOptions options = {.address = argv[1], .name = argv[2], .profile = argv[3]};
  if (hearsay_connect(&options, &client) != HEARSAY_OK) {
    fprintf(stderr, "%s\n", hearsay_error());
    return 1;
  }

  wait_until_idle();
  for (print_view(); wait_for_line(); print_view()) {
    if (run_command(input_line) != HEARSAY_OK) {
      printf("! %s\n", hearsay_error());
    }
    wait_until_idle();
  }
  hearsay_close(client);
  return 0;
}
