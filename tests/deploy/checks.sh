# shellcheck shell=bash
# Functions shared by the scripts in this directory. Sourcing this file creates $temp_directory, and
# installs an exit handler that stops the script's background jobs and deletes that directory.

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# check DESCRIPTION COMMAND...: runs COMMAND, and exits the script if it fails.
check() {
  "${@:2}" || fail "$1"
  echo "ok: $1"
}

not() {
  ! "$@"
}

# wait_until TIMEOUT_SECONDS COMMAND...: retries COMMAND until it succeeds. Returns 1 on timeout.
wait_until() {
  local deadline=$((SECONDS + $1))
  until "${@:2}" &>/dev/null; do
    ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}

require_programs() {
  local program
  for program; do
    command -v "$program" >/dev/null || fail "this check requires $program on the PATH"
  done
}

require_root() {
  ((EUID == 0)) || fail "this check must run as root"
}

has_exited() {
  ! kill -0 "$1"
}

# A script may override this to release the resources that it created outside $temp_directory.
clean_up() {
  :
}

handle_exit() {
  local status=$? job log
  set +e

  # Stop the newest job first, because its shutdown may depend on the older ones.
  for job in $(jobs -p | tac); do
    kill "$job" 2>/dev/null
    wait_until 20 has_exited "$job" || kill -KILL "$job"
  done

  if ((status != 0)); then
    for log in "$temp_directory"/*.log; do
      [[ -s $log ]] && tail --verbose --lines 20 "$log" >&2
    done
  fi

  clean_up
  rm -rf --one-file-system "$temp_directory"
  exit "$status"
}

temp_directory=$(mktemp --directory --tmpdir hearsay-check.XXXXXX)
trap handle_exit EXIT
trap 'exit 1' INT TERM HUP
