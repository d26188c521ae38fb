#!/usr/bin/env bash
# Compares weft-mpi with weft. Its arguments are weft, and then the command line that starts weft-mpi.
set -euo pipefail
weft=$1
shift
on_ranks=("$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

expect_same_files() {
  "$weft" solve "$@" --direct no -o one.mtx --history one.csv >/dev/null
  "${on_ranks[@]}" solve "$@" -o many.mtx --history many.csv --json >report.json
  cmp one.mtx many.mtx
  cmp one.csv many.csv
  [[ $(grep -c '"ranks"' report.json) == 1 ]]
}

# Takes the exit status and a part of the message, which must come once.
expect_failure() {
  local status=0
  "${on_ranks[@]}" solve "${@:3}" >/dev/null 2>error.txt || status=$?
  [[ $status == "$1" && $(grep -c -e "$2" error.txt) == 1 ]] || { cat error.txt && false; }
}

expect_same_files poisson2d:150
"$weft" convert hpcg:6 a.mtx.gz >/dev/null
{ echo '%%MatrixMarket matrix array complex general' && echo 216 1 && seq -f '%g 1' 216; } >b.mtx
{ echo '%%MatrixMarket matrix array real general' && echo 72 3 && seq 216 | rev; } >nodes.mtx
expect_same_files a.mtx.gz --rhs b.mtx
expect_same_files a.mtx.gz --coordinates nodes.mtx --rtol 1e-3
cp one.mtx guess.mtx
expect_same_files a.mtx.gz --x0 guess.mtx --precond chebyshev

expect_failure 2 missing.mtx missing.mtx
expect_failure 2 b.mtx a.mtx.gz --rhs b.mtx -o b.mtx
expect_failure 2 '216 x 1' poisson2d:4 --rhs b.mtx
expect_failure 2 'takes no distributed matrix' a.mtx.gz --precond direct
expect_failure 1 "didn't converge" a.mtx.gz --max-iters 1
