# ctx: shows unfinished work once when this shell starts in, or enters, a project.
# In ~/.bashrc:  eval "$(ctx hook shell bash)"
__ctx_hook() {
    local last_status=$? root
    if [[ $PWD != "${__ctx_folder-}" ]]; then
        __ctx_folder=$PWD
        # The readback goes to standard error; standard output names the project that it was for.
        root=$(CTX_SHELL_SEEN=${__ctx_seen-} command ctx hook run bash </dev/null) || root=
        [[ -z $root ]] || __ctx_seen=${__ctx_seen-}$root$'\n'
    fi
    return "$last_status"
}

if [[ $- == *i* && ${PROMPT_COMMAND[*]-} != *__ctx_hook* ]]; then
    # If PROMPT_COMMAND is an array, this changes only its first item.
    # shellcheck disable=SC2128,SC2178
    PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}__ctx_hook
fi
