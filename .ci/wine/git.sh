#!/bin/sh
# Runs the host's git for git.c. The arguments are the stem of the result files, git's name, and git's arguments.
result=$1
shift 2
for argument; do
    shift
    case $argument in
    *Z:\\*) argument=$(printf %s "$argument" | sed 's|Z:\\|/|; s|\\|/|g') ;;
    esac
    set -- "$@" "$argument"
done
git "$@" </dev/null >"$result.out" 2>"$result.err"
echo $? >"$result.new"
mv "$result.new" "$result.code"
