#!/bin/sh
# A session-start hook for any host that puts a command's output into the model's context.
#
#     session-start.sh            the short readback of the last session in this folder
#     session-start.sh compact    the whole readback, for a host that has just compacted
#
# It prints plain text or nothing, and always exits 0.
case ${1:-} in
compact) source=compact ;;
*) source=startup ;;
esac
if text=$(printf '{"hook_event_name":"SessionStart","source":"%s"}' "$source" | ctx hook run plain 2>/dev/null); then
    case $text in
    '<ctx-recovered>'*) printf '%s\n' "$text" ;;
    esac
fi
exit 0
