#!/usr/bin/env bash
# usage: check.sh installed|fetched SOURCE BUILD
# Builds and runs a user's programs outside the tree.
set -euo pipefail
way=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/tests/package/user" user
export XDG_CONFIG_HOME=$work/config

# Installs a build, moves it, and uses it with find_package and with pkg-config.
use_installed() {
  cmake --install "$1" --prefix first >/dev/null
  mv first moved
  cmake -S user -B found -DCMAKE_PREFIX_PATH="$work/moved"
  cmake --build found
  found/squares
  found/squares_on_nodes
  PKG_CONFIG_PATH=$(dirname "$(find "$work/moved" -name troupe.pc)")
  export PKG_CONFIG_PATH LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH/../..}
  local flags program
  for program in squares:troupe squares_on_nodes:troupe-cluster; do
    read -ra flags < <(pkg-config --cflags --libs "${program#*:}")
    # The object is the one that CMake made: the flags must find the headers, and link it.
    "$CXX" -std=c++23 -E "user/${program%:*}.cpp" "${flags[@]}" >/dev/null
    "$CXX" "$(find found -name "${program%:*}.cpp.o")" "${flags[@]}" -o configured
    ./configured
  done
}

if [[ $way == installed ]]; then
  use_installed "$build"
  if [[ -e $build/bin/troupe ]]; then
    [[ $(printf 'a;1.0\n' | env -u LD_LIBRARY_PATH moved/bin/troupe brc -) == '{a=1.0/1.0/1.0}' ]]
    grep -q 'shared\\-files' moved/share/man/man1/troupe.1
    # shellcheck disable=SC2016
    PATH=$work/moved/bin:$PATH bash -c '. moved/share/bash-completion/completions/troupe
      COMP_WORDS=(troupe gen brc --ro) COMP_CWORD=3 && _troupe && [[ ${COMPREPLY[*]} == --rows ]]'
  fi
else
  git init -q origin
  git -C origin --work-tree="$source" add CMakeLists.txt cmake actors runtime
  git -C origin -c user.name=test -c user.email=test@localhost commit -qm library
  cmake -S user -B fetched -DTROUPE_URL="file://$work/origin" \
    -DTROUPE_TAG="$(git -C origin rev-parse HEAD)" -DBUILD_SHARED_LIBS=ON -DTROUPE_INSTALL=ON \
    -Wno-unused-cli -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,fmt,hwy,CURL,ICU,Catch2,TBB}=ON
  cmake --build fetched --parallel 2
  fetched/squares
  fetched/squares_on_nodes
  use_installed fetched
fi
