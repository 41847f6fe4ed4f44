# shellcheck shell=bash disable=SC2034
# Sourced by the scripts that build the wheel. It names their folders, and puts the wheel's compilers and libraries
# in place of the machine's.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/shotseg/wheel
toolchain=$cache/toolchain # from conda-forge
sources=$cache/sources     # Debian's source packages, a folder for each
libraries=$cache/libraries # what is built from them

export PATH=$toolchain/bin:$PATH
export CC="ccache $toolchain/bin/gcc" CXX="ccache $toolchain/bin/g++"
export CPPFLAGS="-isystem $libraries/include -isystem $toolchain/include"
export CFLAGS="-O2 $CPPFLAGS" CXXFLAGS="-O2 $CPPFLAGS"
library_path=$libraries/lib:$toolchain/lib
export LDFLAGS="-L$libraries/lib -L$toolchain/lib -Wl,--as-needed"
LDFLAGS+=" -Wl,-rpath,$library_path -Wl,-rpath-link,$library_path"
export PKG_CONFIG_LIBDIR=$libraries/lib/pkgconfig:$toolchain/lib/pkgconfig:$toolchain/share/pkgconfig
unset PKG_CONFIG_PATH
