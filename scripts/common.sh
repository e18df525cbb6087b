# shellcheck shell=bash
# Sourced by the other scripts.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # for scripts/lint and .ci/run
lint_packages=(clang clang-format clang-tidy-22 libomp-dev shellcheck git)

# configure FOLDER [CMAKE_OPTION...]
configure() {
  mkdir -p "$1"
  if ! cmake -S "$root" -B "$1" -G Ninja "${@:2}" >"$1/configure.log" 2>&1; then
    cat "$1/configure.log" >&2
    return 1
  fi
}

# compile FOLDER [TARGET...]
compile() {
  cmake --build "$1" --parallel "$(nproc)" -- "${@:2}" >&2
}

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
  configure "$1" "${@:3}"
  compile "$1" "$2"
}

# build_sanitized FOLDER TARGET FLAGS [CMAKE_OPTION...]
build_sanitized() {
  build "$1" "$2" -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 \
    "-DCMAKE_CXX_FLAGS=-g1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all $3" "${@:4}"
}

# The sanitizers of g++ 12 and clang 14 cannot cope with the address randomisation of recent kernels.
run_sanitized() {
  setarch -R "$@"
}

# Prints the folder of the KokkosConfig.cmake under a prefix.
kokkos_dir() {
  local config
  config=$(find -H "$1" -maxdepth 5 -name KokkosConfig.cmake -print -quit 2>/dev/null || true)
  if [ -z "$config" ]; then
    echo "found no Kokkos installation under $1" >&2
    return 2
  fi
  dirname "$(realpath "$config")"
}

# True if the build folder uses a Kokkos with CUDA.
has_cuda() {
  grep -q '^-- Kokkos backends: .*CUDA' "$1/configure.log"
}
