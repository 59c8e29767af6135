#!/usr/bin/env bash
# compare.sh BASE HEAD OUT [options of harness diff]
#
# Runs leaderboards/demo.toml in two checkouts, each in its own environment, and writes what changed
# to OUT/comment.md. It fails if the head's competition or harness diff does.
set -euo pipefail

base=$1 head=$2 out=$(realpath -m "$3")
shift 3
mkdir -p "$out"

compete() {
  rm -f "$2/demo.json" # An earlier result must not pass for this one.
  (cd "$1" && make .venv/installed && .venv/bin/harness compete --config leaderboards/demo.toml --name demo --out "$2")
}

# A broken base is not the pull request's fault, and may be what it mends.
compete "$base" "$out/base" || true
status=0
compete "$head" "$out/head" || status=$?

if [[ ! -f $out/head/demo.json ]]; then
  echo "This pull request wrote no leaderboard. The log of the Leaderboard workflow says why."
  status=1
elif [[ ! -f $out/base/demo.json ]]; then
  printf 'The base wrote no leaderboard, so there is nothing to compare with.\n\n'
  cat "$out/head/demo.md"
else
  "$head/.venv/bin/harness" diff "$out/base/demo.json" "$out/head/demo.json" "$@" || status=$?
fi >"$out/comment.md"

tee -a "${GITHUB_STEP_SUMMARY:-/dev/null}" <"$out/comment.md"
echo "written=true" >>"${GITHUB_OUTPUT:-/dev/null}"
exit "$status"
