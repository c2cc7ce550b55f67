#pragma once

#include <array>
#include <expected>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "server/script/program/program.h"
#include "shared/core/random.h"

namespace hearsay::script {

// An error that aborts a step. The caller of the interpreter rolls back all effects of the step.
struct ScriptError {
  enum class Kind : std::uint8_t {
    retryable,  // A rejection that the player can resolve, so the script stays at this step.
    rejected,   // A rejection after which the script restarts from its first node.
    failed,     // The script has an error.
  };

  Kind kind = Kind::failed;
  std::string reason;
  SourceLocation position;
};

// Aborts the current step by throwing a `ScriptError` of kind `failed` with `reason`.
[[noreturn]] inline void throw_script_error(std::string reason) {
  throw ScriptError{ScriptError::Kind::failed, std::move(reason)};
}

// Returns a `ScriptError` of kind `failed` with `reason`, for use as a command's result.
inline std::unexpected<ScriptError> make_script_error(std::string reason) {
  return std::unexpected{ScriptError{ScriptError::Kind::failed, std::move(reason)}};
}

// The strategy that selects one candidate from a group of lines or nodes.
enum class Saliency : std::uint8_t {
  first,
  best,
  best_least_recently_seen,
  random_best_least_recently_seen,
  random,
};

// The names of the `Saliency` strategies, in the order of the enumerators.
inline constexpr std::array<std::string_view, 5> saliency_names{
    "first", "best", "best_least_recently_seen", "random_best_least_recently_seen", "random"};

// The interface through which a running script reads and changes all external state.
class Host {
 public:
  Host(Random random, Saliency strategy) : rng{random}, saliency{strategy} {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  // Returns the value of the variable `name`, or null if the variable is unset.
  virtual const Value* find_variable(const std::string& name) = 0;
  virtual void set_variable(const std::string& name, Value value) = 0;

  // Runs a host-defined command or function, and returns its result or error. `signature_index` is
  // a 0-based index into the host's own signatures. `arguments` have the types that the signature
  // requires.
  virtual std::expected<Value, ScriptError> call(std::size_t signature_index,
                                                 std::span<const Value> arguments) = 0;

  // Sends the presentation command `text` to the client.
  virtual void emit_cue(std::string text) = 0;

  // Notifies the host that every option of a step is disabled, and that the script continues
  // without displaying the options.
  virtual void report_skipped_options(NodeId /*node*/, const DialogueStep& /*options*/) {}

  Random rng;
  Saliency saliency;
  // The nested call that a command has requested, if any. If set, the script is suspended after
  // that command.
  std::optional<NestedCall> nested_call;
  // True if a command that may grant a reward or charge a cost has run. Set by the interpreter.
  bool has_exchanged = false;
};

}  // namespace hearsay::script
