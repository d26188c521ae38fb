# shellcheck shell=bash
# What scripts/demo, scripts/test and .ci/ share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${WEFT_BUILD_DIR:-$root/build}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$(nproc)}

# NVIDIA's packages leave nvcc off the path.
[[ ! -x /usr/local/cuda/bin/nvcc ]] || PATH=$PATH:/usr/local/cuda/bin

# Installs the Debian packages that are missing. Without the right to, it prints the command and
# exits. PACKAGE:PROGRAM is also satisfied by that program from anywhere else.
install_packages() {
  local entry missing=()
  for entry; do
    if [[ $entry == *:* ]] && command -v "${entry#*:}" >/dev/null; then continue; fi
    [[ $(dpkg-query -Wf '${Status}' "${entry%:*}" 2>/dev/null) == *'ok installed'* ]] ||
      missing+=("${entry%:*}")
  done
  ((${#missing[@]} > 0)) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "Without apt-get, you need your system's form of: ${missing[*]}" >&2
    return 0
  fi
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if (($(id -u) != 0)); then
    if ! can_sudo; then
      echo "Some packages are missing. Have this line run, and try again:" >&2
      echo "sudo apt-get update && sudo apt-get install -y ${missing[*]}" >&2
      exit 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  "${apt[@]}" update >&2 || true # one unreachable source needn't stop the install
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

can_sudo() {
  command -v sudo >/dev/null || return 1
  sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }
}

# Installs what a default build needs, and the given packages.
install_build_packages() {
  install_packages g++:g++ cmake:cmake ninja-build:ninja zlib1g-dev libarchive-dev \
    libsuitesparse-dev libcli11-dev nlohmann-json3-dev libgtest-dev libgmock-dev "$@"
}

# Configures the build folder with the given options. One that exists keeps its generator.
configure() {
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$build_dir" "$@"
}
