# shellcheck shell=bash
# Sourced by the other scripts.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
  local folder=$1 target=$2
  shift 2
  mkdir -p "$folder"
  if ! cmake -S "$root" -B "$folder" -G Ninja "$@" >"$folder/configure.log" 2>&1; then
    cat "$folder/configure.log" >&2
    return 1
  fi
  cmake --build "$folder" --parallel "$(nproc)" --target "$target" >&2
}
