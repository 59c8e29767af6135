#!/usr/bin/env bash
# comment.sh PULL_REQUEST FILE
#
# Posts FILE as the pull request's one leaderboard comment, in place of the last if there is one.
set -euo pipefail

marker='<!-- fraud-harness leaderboard -->'
issues="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues"
body=$(printf '%s\n\n' "$marker" && cat "$2")

# Anyone can copy the marker, so the author counts too.
ours=".[] | select(.user.login == \"github-actions[bot]\" and (.body | startswith(\"$marker\"))) | .id"
earlier=$(gh api --paginate "$issues/$1/comments" --jq "$ours" | tail -n 1)

if [[ -n $earlier ]]; then
  gh api --silent --method PATCH "$issues/comments/$earlier" --field body=@- <<<"$body"
else
  gh api --silent --method POST "$issues/$1/comments" --field body=@- <<<"$body"
fi
