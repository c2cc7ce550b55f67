# shellcheck shell=bash disable=SC2154
# The libraries that only hearsay-client needs, each in a minimal configuration.
# The variables and the other build functions are in libraries.sh.

run_meson_build() {
  meson setup windows --cross-file "$script_directory/meson.ini" --prefix "$prefix" --libdir lib \
    --default-library static --buildtype plain --wrap-mode nofallback --auto-features disabled \
    -Dc_args="-O1 -I$prefix/include" -Dcpp_args="-O1 -I$prefix/include" \
    -Dc_link_args="-L$prefix/lib" -Dpkg_config_path="$PKG_CONFIG_LIBDIR" "$@"
  ninja -C windows -j "$job_count" install
}

# Removes from meson.build the given subdirectories, which the project has no option to skip.
remove_meson_subdirs() {
  local subdirectory
  for subdirectory; do
    sed --in-place "/^subdir('$subdirectory')/d" meson.build
  done
}

# Windowing, images and audio

build_libsdl2() {
  run_cmake_build -DSDL_SHARED=OFF -DSDL_TEST=OFF -DSDL_{OPENGL,OPENGLES,VULKAN}=OFF
}

build_libwebp() {
  run_cmake_build -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO}=OFF \
    -DWEBP_BUILD_{LIBWEBPMUX,WEBPMUX,EXTRAS}=OFF
}

build_libsdl2-image() {
  run_cmake_build -DSDL2IMAGE_{SAMPLES,DEPS_SHARED,JPG_SAVE}=OFF -DSDL2IMAGE_WEBP=ON \
    -DSDL2IMAGE_{LBM,PCX,PNM,QOI,SVG,TGA,XCF,XPM,XV}=OFF
  write_pkg_config SDL2_image "-lSDL2_image -lwebp"
}

build_libsdl2-mixer() {
  run_cmake_build -DSDL2MIXER_{SAMPLES,CMD,FLAC,MOD,MIDI,OPUS}=OFF
  write_pkg_config SDL2_mixer -lSDL2_mixer
}

build_libjsoncpp() {
  run_cmake_build -DJSONCPP_WITH_{TESTS,POST_BUILD_UNITTEST}=OFF -DBUILD_OBJECT_LIBS=OFF
}

# Text rendering, with the system fonts

build_zlib() {
  compile_static_library z ./*.c
  cp zlib.h zconf.h "$prefix/include"
  write_pkg_config zlib -lz
}

build_libffi() {
  run_autotools_build --disable-docs --disable-multi-os-directory
}

build_pcre2() {
  run_cmake_build -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF
  sed --in-place 's/^Cflags:/& -DPCRE2_STATIC/' "$PKG_CONFIG_LIBDIR/libpcre2-8.pc"
}

build_glib2.0() {
  cp "$script_directory/libintl.h" "$prefix/include"
  # libintl.h defines ngettext as a macro, so there is no library to link.
  sed --in-place "s/cc.has_function('ngettext', dependencies : libintl)/true/" meson.build
  run_meson_build -Dtests=false
}

build_fribidi() {
  remove_meson_subdirs bin test
  run_meson_build -Ddocs=false
}

# The amalgamated source compiles much faster than the separate files.
build_harfbuzz() {
  "$host_triplet-g++-posix" -O1 -fno-exceptions -fno-rtti -Wa,-mbig-obj -c src/harfbuzz.cc
  "$host_triplet-ar" rcs "$prefix/lib/libharfbuzz.a" harfbuzz.o
  install -D --target-directory "$prefix/include/harfbuzz" src/hb*.h
  version=$(dpkg-parsechangelog --show-field Version) \
    write_pkg_config harfbuzz "-lharfbuzz -lstdc++" "-I$prefix/include/harfbuzz"
}

build_pixman() {
  run_meson_build
}

# Cairo initialises its mutexes only in a DLL. The client draws on one thread, so they are disabled.
build_cairo() {
  sed --in-place '/^export_symbols = /d' src/Makefile.am  # Debian adds a list of its own.
  GTKDOCIZE=true autoreconf --install --force
  run_autotools_build CPPFLAGS=-DCAIRO_NO_MUTEX \
    --disable-{png,svg,pdf,ps,script,interpreter,trace,gobject,ft,fc,xlib,xcb}
  sed --in-place 's/^Libs:.*/& -lssp/' "$PKG_CONFIG_LIBDIR/cairo.pc"  # For _FORTIFY_SOURCE.
}

build_pango1.0() {
  remove_meson_subdirs utils examples tests tools
  run_meson_build -Dcairo=enabled
}

build_window_dependencies() {
  build_libraries zlib libffi pcre2 glib2.0 fribidi harfbuzz pixman cairo pango1.0
  build_libraries libsdl2 libwebp libsdl2-image libsdl2-mixer libjsoncpp

  link_host_headers libcli11-dev CLI
  mkdir -p "$prefix/share/cmake"
  cp --recursive /usr/share/cmake/CLI11 "$prefix/share/cmake"
}
