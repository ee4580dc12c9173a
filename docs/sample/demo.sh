#!/bin/sh
# Builds ctx and recovers a session: that of the project given as an argument, or else a sample that was killed in a
# test run. The sample is laid out in a temporary folder with a home of its own, so nothing of yours is read or changed.
# If SAMPLE_DIR names an empty folder, it is laid out there and kept: the project in ferry/, its home in home/.
set -eu
sample=$(cd "$(dirname "$0")" && pwd)

if [ -z "${CTX:-}" ]; then
    cargo build --locked --manifest-path "$sample/../../Cargo.toml"
    CTX=${CARGO_TARGET_DIR:-$sample/../../target}/debug/ctx
fi
if [ $# -gt 0 ]; then
    exec "$CTX" -C "$1" remember
fi

scratch=$(cd "${SAMPLE_DIR:-$(mktemp -d)}" && pwd -P)
[ -n "${SAMPLE_DIR:-}" ] || trap 'rm -rf "$scratch"' EXIT
project=$scratch/ferry
transcripts=$scratch/home/.claude/projects/$(printf %s "$project" | tr -c 'A-Za-z0-9' -)
mkdir -p "$project" "$transcripts"

at() {
    now=2026-03-04T$1:00Z
    shift
    env -i HOME="$scratch/home" PATH="$PATH" TERM="${TERM:-dumb}" TZ=UTC CTX_PAGER=cat CTX_NOW="$now" \
        GIT_AUTHOR_DATE="$now" GIT_COMMITTER_DATE="$now" "$@"
}

printf '# Ferry bookings\n' >"$project/README.md"
printf 'def fare(passenger):\n    return 1200\n' >"$project/fares.py"
at 08:00 git -c init.defaultBranch=child-fares init -q "$project"
at 08:00 "$CTX" -C "$project" handover write "Adult fares" \
    --summary "Adult fares are priced in cents." --next "Add child fares." >/dev/null
at 08:00 git -C "$project" add -A
at 08:00 git -C "$project" -c user.name=Sample -c user.email=sample@example.com commit -qm "Price adult fares"
printf 'def fare(passenger):\n    return 600 if passenger.age < 12 else 1200\n' >"$project/fares.py"
printf 'def test_infant():\n    assert fare(Passenger(age=1)) == 0\n' >"$project/test_fares.py"
printf 'Ask about dogs.\n' >"$project/notes.txt"
cp "$sample/deck.json" "$scratch/home/"
sed "s|/PROJECT|$project|g" "$sample/session.jsonl" >"$transcripts/5c1e07aa-4d0b-4c8e-9a55-2f6f0d3b7c11.jsonl"

at 10:00 "$CTX" -C "$project" remember
