# shellcheck shell=bash
# Functions shared by the build scripts, which source this file from the project's root.

is_installed() {
  dpkg-query --show --showformat='${Status}' "$1" 2>/dev/null | grep -q ' installed$'
}

# Prints the first package of "A|B" that is installed or that apt can install, or else the last.
choose_package() {
  local name
  for name in ${1//|/ }; do
    if [[ $1 != *"|"* ]] || is_installed "$name" ||
      [[ $(LC_ALL=C apt-cache policy "$name" 2>/dev/null) == *"Candidate: "[0-9]* ]]; then
      break
    fi
  done
  echo "$name"
}

# Prints each entry of deploy/packages.txt that is for one of the given purposes and not installed.
list_missing_packages() {
  local purpose entries entry
  while read -r purpose entries; do
    [[ " $* " == *" $purpose "* ]] || continue
    for entry in $entries; do
      is_installed "$(choose_package "$entry")" || echo "$entry"
    done
  done <deploy/packages.txt
}

# Installs the missing packages for the given purposes.
install_packages() {
  local entry missing names=() sudo_prefix=()
  mapfile -t missing < <(list_missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "apt-get was not found. Install your system's equivalents of: ${missing[*]}" >&2
    return 0
  fi

  ((EUID == 0)) || sudo_prefix=(sudo)
  "${sudo_prefix[@]}" apt-get update -qq >&2
  for entry in "${missing[@]}"; do
    names+=("$(choose_package "$entry")")
  done
  echo "Installing ${names[*]}" >&2
  "${sudo_prefix[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${names[@]}" >&2
}

# configure_build BUILD_DIRECTORY [CMAKE_ARGUMENT...]
configure_build() {
  local build_directory=$1 initial_options=()
  shift
  if [[ ! -e $build_directory/CMakeCache.txt ]]; then
    initial_options=(-G Ninja)
    if command -v ccache >/dev/null; then
      initial_options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
    fi
  fi
  cmake -S . -B "$build_directory" --log-level=WARNING "${initial_options[@]}" "$@" >&2
}
