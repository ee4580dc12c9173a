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
# Wine gives a program of the host its own HOME, and the caller's under another name.
HOME=$(printf %s "${WINEHOME:-$HOME}" | sed 's|^Z:||; s|\\|/|g') git "$@" </dev/null >"$result.out" 2>"$result.err"
echo $? >"$result.new"
mv "$result.new" "$result.code"
