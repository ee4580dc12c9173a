# ctx: shows unfinished work once when this shell starts in, or enters, a project.
# In ~/.zshrc:  eval "$(ctx hook shell zsh)"
__ctx_hook() {
    local last_status=$? root
    emulate -L zsh
    if [[ $PWD != "${__ctx_folder-}" ]]; then
        typeset -g __ctx_folder=$PWD
        # The readback goes to standard error; standard output names the project that it was for.
        root=$(CTX_SHELL_SEEN=${__ctx_seen-} command ctx hook run zsh </dev/null) || root=
        [[ -z $root ]] || typeset -g __ctx_seen=${__ctx_seen-}$root$'\n'
    fi
    return $last_status
}

if [[ -o interactive ]]; then
    autoload -Uz add-zsh-hook
    add-zsh-hook precmd __ctx_hook
fi
