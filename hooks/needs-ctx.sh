#!/bin/sh
# The plugin's hook for a session's start. It says how to get the program if `ctx` is missing or is another one.
case $(ctx --version 2>/dev/null </dev/null) in
*ctx-toolkit*) exit 0 ;;
'') cause='The ctx plugin does nothing until its program is on your PATH.' ;;
*) cause='The ctx plugin does nothing, because another program named ctx comes first on your PATH.' ;;
esac
text="$cause Install the package ctx-toolkit, as docs/install.md in the plugin's repository describes, or run 'cargo install --path . --locked' in a clone."
# Not every agent shows a systemMessage, so the model is told too.
printf '{"systemMessage":"%s","hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"%s"}}\n' "$text" "$text"
