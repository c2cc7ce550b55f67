# shellcheck shell=bash
# Builds static libraries for Windows from Debian's source packages, into $prefix.
# Each build_NAME runs in the unpacked source of the package NAME.

host_triplet=x86_64-w64-mingw32
script_directory=$PWD/deploy/windows
build_directory=$PWD/build/windows
prefix=$build_directory/libraries
job_count=$(nproc)
copyright_files=()

export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=

cmake_cross_options=(-G Ninja --toolchain "$script_directory/toolchain.cmake"
  -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_INSTALL_PREFIX="$prefix")

# Fetching

# Runs apt-get with private package lists, so the system's apt configuration is unchanged.
run_isolated_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$build_directory/apt/sources.list" -o \
    Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$build_directory/apt/lists" -o Dir::Cache="$build_directory/apt" \
    -o APT::Sandbox::User="$(id --user --name)" "$@"
}

# Fetches the source package lists from the mirrors that the system uses for binary packages.
update_source_lists() {
  mkdir -p "$build_directory/apt/lists/partial"
  # shellcheck disable=SC2016  # apt expands these fields.
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
    'Identifier: Packages' 'Component: main' | grep ' bookworm' | sort --unique \
    >"$build_directory/apt/sources.list"
  run_isolated_apt update
}

# build_libraries NAME...: builds each package, unless its build_NAME function is unchanged since
# the last build.
build_libraries() {
  local name recipe source_directory has_source_list=false
  mkdir -p "$prefix"/{include,lib/pkgconfig,copyright,recipes}
  for name; do
    copyright_files+=("$prefix/copyright/$name.txt")
    recipe=$(declare -f "build_$name")
    [[ $recipe != "$(cat "$prefix/recipes/$name" 2>/dev/null)" ]] || continue

    echo "Building $name" >&2
    $has_source_list || update_source_lists
    has_source_list=true

    source_directory=$build_directory/sources/$name
    rm -rf "$source_directory"
    mkdir -p "$source_directory"
    (
      trap '(($? == 0)) || tail --verbose --lines 30 "$source_directory.log" >&3' EXIT
      cd "$source_directory" || exit
      run_isolated_apt source --only-source "$name"
      cd ./*/ || exit
      cp debian/copyright "$prefix/copyright/$name.txt"
      "build_$name"
    ) 3>&2 &>"$source_directory.log"

    rm -rf "$source_directory"
    echo "$recipe" >"$prefix/recipes/$name"
  done
}

# Build systems

run_cmake_build() {
  cmake -S . -B windows "${cmake_cross_options[@]}" -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DBUILD_SHARED_LIBS=OFF "$@"
  cmake --build windows --parallel "$job_count" --target install
}

run_autotools_build() {
  [[ -x configure ]] || autoreconf --install
  ./configure --host="$host_triplet" --prefix="$prefix" --disable-shared \
    --disable-dependency-tracking \
    CC="$host_triplet-gcc-posix" CXX="$host_triplet-g++-posix" CFLAGS=-O1 "$@"
  make --jobs "$job_count" install
}

# compile_static_library NAME SOURCE...: builds a library that has no configure step.
compile_static_library() {
  printf '%s\n' "${@:2}" | xargs --max-procs "$job_count" -I{} "$host_triplet-gcc-posix" -O2 \
    -I include -c {} -o {}.o
  rm -f "$prefix/lib/lib$1.a"
  find . -name '*.o' -exec "$host_triplet-ar" rcs "$prefix/lib/lib$1.a" {} +
}

# write_pkg_config NAME [LINKER_FLAGS [COMPILER_FLAGS]]: writes NAME.pc.
write_pkg_config() {
  cat >"$PKG_CONFIG_LIBDIR/$1.pc" <<END
Name: $1
Description: $1
Version: ${version:-0}
Libs: -L$prefix/lib ${2:-}
Cflags: -I$prefix/include ${3:-}
END
}

# link_host_headers PACKAGE DIRECTORY: symlinks /usr/include/DIRECTORY into $prefix. The rest of
# /usr/include is specific to Linux, and must stay off the include path.
link_host_headers() {
  ln --symbolic --force --no-dereference "/usr/include/$2" "$prefix/include/$2"
  cp "/usr/share/doc/$1/copyright" "$prefix/copyright/$1.txt"
  copyright_files+=("$prefix/copyright/$1.txt")
}

# Dependencies of every client

build_enet() {
  local version
  version=$(sed --quiet 's/^AC_INIT(.*\[\([0-9.]*\)\])/\1/p' configure.ac)
  compile_static_library enet ./*.c
  cp --recursive include/enet "$prefix/include"
  write_pkg_config libenet "-lenet -lws2_32 -lwinmm"
}

build_fmtlib() {
  run_cmake_build -DFMT_DOC=OFF -DFMT_TEST=OFF
}

build_libsodium() {
  run_autotools_build --disable-ssp CFLAGS=-O2
  write_pkg_config libsodium -lsodium -DSODIUM_STATIC
}

build_libzstd() {
  compile_static_library zstd lib/{common,compress,decompress}/*.c lib/decompress/*.S
  cp lib/zstd.h "$prefix/include"
  write_pkg_config libzstd -lzstd
}

build_xxhash() {
  compile_static_library xxhash xxhash.c
  cp xxhash.h "$prefix/include"
  write_pkg_config libxxhash -lxxhash
}

build_core_dependencies() {
  build_libraries enet fmtlib libsodium libzstd xxhash
  link_host_headers libflatbuffers-dev flatbuffers

  # A client uses only the macros of utf8.h.
  link_host_headers libicu-dev unicode
  write_pkg_config icu-uc
  write_pkg_config icu-i18n
}
