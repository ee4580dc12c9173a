# ctx: shows unfinished work once when this shell starts in, or enters, a project.
# In ~/.config/fish/config.fish:  ctx hook shell fish | source
if status is-interactive
    function __ctx_hook --on-event fish_prompt
        set -l last_status $status
        if test "$PWD" != "$__ctx_folder"; and command -q ctx
            set -g __ctx_folder $PWD
            set -lx CTX_SHELL_SEEN (string join \n -- $__ctx_seen | string collect)
            # The readback goes to standard error; standard output names the project that it was for.
            set -ga __ctx_seen (command ctx hook run fish </dev/null)
        end
        return $last_status
    end
end
