# shellcheck shell=bash
# What the steps share. Source it.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

# Other builds go in folders under this one.
build_dir=${WEFT_BUILD_DIR:-$root/build-ci}
export WEFT_BUILD_DIR=$build_dir CMAKE_GENERATOR=Ninja

options=(-DWEFT_WARNINGS_AS_ERRORS=ON)
matrices=${WEFT_MATRIX_DIR:-$root/../shared/matrices}
[[ ! -d $matrices ]] || options+=("-DWEFT_MATRIX_DIR=$(realpath "$matrices")")

# Everything is asked for, so that a machine that lacks something fails instead of checking less.
# shellcheck disable=SC2034
full_options=("${options[@]}" -DWEFT_ENABLE_CUDA=ON -DWEFT_ENABLE_OPENMP=ON
  "-DCMAKE_CUDA_ARCHITECTURES=${CUDAARCHS:-90-real}" -DWEFT_BUILD_BENCHMARKS=ON
  -DWEFT_WITH_KOKKOS=ON -DWEFT_WITH_MPI=ON -DWEFT_ENABLE_LIBARCHIVE=ON -DWEFT_ENABLE_SUITESPARSE=ON
  -DWEFT_BUILD_FORTRAN=ON -DWEFT_BUILD_PETSC=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)

# Installs the packages from conda-forge into the folder that comes first, unless that is there.
conda_prefix() {
  [[ ! -d $1/lib ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This step installs its tools with micromamba, which isn't on the path" >&2
    exit 1
  fi
  micromamba create --yes --override-channels --channel conda-forge --prefix "$@" >/dev/null
}

# The project's files that match the patterns, committed or not, relative to its root.
project_files() {
  git -C "$root" ls-files --cached --others --exclude-standard -- "$@" |
    while read -r file; do [[ ! -f $root/$file ]] || echo "$file"; done
}

# Makes that folder a repository with the files as they are now, committed or not.
snapshot_into() {
  git init -q -b main "$1"
  project_files | tar -C "$root" -cT - | tar -C "$1" -x
  git -C "$1" add -A
  git -C "$1" -c user.name=check -c user.email= commit -qm snapshot
}

# Sets `files` to the absolute paths of the arguments or, with none, of all C++ and CUDA files.
choose_files() {
  local list
  if (($# > 0)); then
    list=$(realpath -e "$@")
  else
    list=$(cd "$root" && project_files '*.hpp' '*.cpp' '*.cuh' '*.cu' | xargs -d '\n' realpath)
  fi
  # shellcheck disable=SC2034
  mapfile -t files <<<"$list"
}
