# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_ctx_global_optspecs
    string join \n C= json color= h/help V/version
end

function __fish_ctx_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_ctx_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_ctx_using_subcommand
    set -l cmd (__fish_ctx_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c ctx -n "__fish_ctx_needs_command" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_needs_command" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_needs_command" -s V -l version -d 'Print version'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "remember" -d 'Print where the last session stood'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "status" -d 'List what you were in the middle of'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "resume" -d 'Continue a session, in its own agent or in another'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "browse" -d 'Look through your sessions in the terminal'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "recall" -d 'Find what a message refers to, before asking the user'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "search" -d 'Search this project\'s transcripts and notes, and the registered chat exports'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "log" -d 'List commits, each with the session and the request behind it'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "blame" -d 'Show the commit, the session and the request behind each line of a file'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "index" -d 'Bring the search index up to date for every project'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "session" -d 'List, read, keep, dismiss and adopt agents\' sessions'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "channel" -d 'Read a chat on Slack, Discord, Telegram or Signal, and register exports'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "handover" -d 'Write and read handovers: what one session tells the next'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "kb-ingest" -d 'Keep the books of a knowledge-base pass'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "kb" -d 'Read the knowledge base, and add pages, notes and evidence to it'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "add" -d 'Add a task, decision, learning or convention to .context/'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "task" -d 'List the tasks of TASKS.md, and tick them off'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "state" -d 'Record where a change stands, and resume it at that phase'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "resume-probe" -d 'Say whether a message should resume an active change'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "init" -d 'Create .context/ in this project, keeping every file that exists'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "doctor" -d 'Check .context/, the hooks and the transcripts for what is broken or contradicts itself'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "hook" -d 'Install and run the hooks that make recovery automatic'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "mcp" -d 'Serve recovery, search and history as MCP tools, or register that server with an agent'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "completions" -d 'Print the completion script for a shell'
complete -c ctx -n "__fish_ctx_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l session -d 'Recover this session instead of the one that ranks first' -r -f -a "(ctx session list --ids 2>/dev/null)\t''"
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l channel -d 'The chat to work from: platform:id, the path of an export, or PATH#CHAT' -r
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l thread -d 'A thread or topic in that channel' -r
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l since -d 'Recover nothing older than this: a length such as 3d, a date, or `all`' -r
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l budget -d 'The most bytes to print; more gives more of the conversation, up to 200000 [default: 9500]' -r
complete -c ctx -n "__fish_ctx_using_subcommand remember" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l short -d 'Print only what a new session is told, 2 KB at most'
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l save -d 'Also append a short note to today\'s memory file'
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l allow-private -d 'Read past the latest 50 messages of a private chat, and let --save store from one'
complete -c ctx -n "__fish_ctx_using_subcommand remember" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand remember" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand status" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand status" -l all -d 'Cover every project on this machine'
complete -c ctx -n "__fish_ctx_using_subcommand status" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand resume" -l in -d 'Carry the work to this agent' -r -f -a "claude\t''
codex\t''
gemini\t''
opencode\t''
pi\t''
copilot\t''
cursor\t''
kilo\t''
qwen\t''
goose\t''
droid\t''
kimi\t''
amp\t''
grok\t''
hermes\t''"
complete -c ctx -n "__fish_ctx_using_subcommand resume" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand resume" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand resume" -l print -d 'Print the command instead of running it'
complete -c ctx -n "__fish_ctx_using_subcommand resume" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand resume" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand browse" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand browse" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand browse" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand browse" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand recall" -l channel -d 'The chat to work from: platform:id, the path of an export, or PATH#CHAT' -r
complete -c ctx -n "__fish_ctx_using_subcommand recall" -l thread -d 'A thread or topic in that channel' -r
complete -c ctx -n "__fish_ctx_using_subcommand recall" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand recall" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand recall" -l stdin -d 'Read the message from standard input'
complete -c ctx -n "__fish_ctx_using_subcommand recall" -l detect -d 'Only say whether the message implies missing context'
complete -c ctx -n "__fish_ctx_using_subcommand recall" -l allow-private -d 'Search private chats and personal notes too; ask the user first'
complete -c ctx -n "__fish_ctx_using_subcommand recall" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand recall" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand search" -l file -d 'List the sessions that edited or read this file or folder, and that hold the words if any are given' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand search" -l session -d 'Search only this session, with its sub-agents and the sessions that it continues, and print more of each hit' -r -f -a "(ctx session list --ids 2>/dev/null)\t''"
complete -c ctx -n "__fish_ctx_using_subcommand search" -l limit -d 'Print at most this many hits' -r
complete -c ctx -n "__fish_ctx_using_subcommand search" -l since -d 'Find nothing older than this: a length such as 3d, or a date' -r
complete -c ctx -n "__fish_ctx_using_subcommand search" -l agent -d 'Search only this agent\'s sessions' -r -f -a "claude\t''
codex\t''
gemini\t''
opencode\t''
openclaw\t''
pi\t''
copilot\t''
copilot-chat\t''
cursor\t''
kilo\t''
cline\t''
roo\t''
qwen\t''
goose\t''
droid\t''
kimi\t''
aider\t''
amp\t''
continue\t''
antigravity\t''
grok\t''
zed\t''
crush\t''
hermes\t''"
complete -c ctx -n "__fish_ctx_using_subcommand search" -l role -d 'Search only what this kind of author wrote' -r -f -a "user\t''
assistant\t''
tool\t''
other\t''
note\t''"
complete -c ctx -n "__fish_ctx_using_subcommand search" -l context -d 'Also print this many messages on each side of a hit' -r
complete -c ctx -n "__fish_ctx_using_subcommand search" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand search" -l exact -d 'Find this very text, in any letter case and in tool output too, newest first and without the index'
complete -c ctx -n "__fish_ctx_using_subcommand search" -l all -d 'Search every project and chat'
complete -c ctx -n "__fish_ctx_using_subcommand search" -l allow-private -d 'Search private chats too'
complete -c ctx -n "__fish_ctx_using_subcommand search" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand search" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand log" -s n -l limit -d 'Print at most this many commits' -r
complete -c ctx -n "__fish_ctx_using_subcommand log" -l since -d 'List nothing older than this: a length such as 3d, or a date' -r
complete -c ctx -n "__fish_ctx_using_subcommand log" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand log" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand log" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand log" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand blame" -s L -d 'Show only these lines: 40,60 or 40,+20 or 40, to the end' -r
complete -c ctx -n "__fish_ctx_using_subcommand blame" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand blame" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand blame" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand blame" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand index" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand index" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand index" -l rebuild -d 'Read everything again'
complete -c ctx -n "__fish_ctx_using_subcommand index" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand index" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -f -a "list" -d 'List this project\'s sessions from every agent, newest first'
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -f -a "show" -d 'Print a session as a conversation'
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -f -a "keep" -d 'Keep a redacted copy of a session, for when its agent deletes the transcript'
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -f -a "dismiss" -d 'Take a session off `ctx status` and out of the start hook, until it has new work'
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -f -a "adopt" -d 'Make the sessions of a folder that this project used to have its own'
complete -c ctx -n "__fish_ctx_using_subcommand session; and not __fish_seen_subcommand_from list show keep dismiss adopt help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -l agent -d 'List only this agent\'s' -r -f -a "claude\t''
codex\t''
gemini\t''
opencode\t''
openclaw\t''
pi\t''
copilot\t''
copilot-chat\t''
cursor\t''
kilo\t''
cline\t''
roo\t''
qwen\t''
goose\t''
droid\t''
kimi\t''
aider\t''
amp\t''
continue\t''
antigravity\t''
grok\t''
zed\t''
crush\t''
hermes\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -l since -d 'List nothing older than this: a length such as 3d, or a date' -r
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -l limit -d 'List at most this many' -r
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -l all -d 'List the sessions of every project and chat'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -l ids -d 'Print only the ids, one on each line'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -l allow-private -d 'Show the last request of private chats too'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -l page -d 'Print this page: a number from 1, `last` or `all`' -r -f -a "last\t''
all\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -l line -d 'Print what is on this line of the transcript in full, and what surrounds it' -r
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -l role -d 'Print only the messages of this role' -r -f -a "user\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -l calls -d 'Add each command\'s output, and each edit as a diff'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -l allow-private -d 'Read past the latest 50 messages of a private chat'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from keep" -l remove -d 'Remove the copy of this session' -r -f -a "(ctx session list --ids 2>/dev/null)\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from keep" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from keep" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from keep" -l all -d 'Keep every session of this project'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from keep" -l list -d 'List the kept sessions of every project'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from keep" -l allow-private -d 'Keep private chats too'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from keep" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from keep" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from dismiss" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from dismiss" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from dismiss" -l undo -d 'Bring it back'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from dismiss" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from dismiss" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from adopt" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from adopt" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from adopt" -l undo -d 'Take the adoption back'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from adopt" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from adopt" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "list" -d 'List this project\'s sessions from every agent, newest first'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "show" -d 'Print a session as a conversation'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "keep" -d 'Keep a redacted copy of a session, for when its agent deletes the transcript'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "dismiss" -d 'Take a session off `ctx status` and out of the start hook, until it has new work'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "adopt" -d 'Make the sessions of a folder that this project used to have its own'
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and not __fish_seen_subcommand_from read add remove list help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand channel; and not __fish_seen_subcommand_from read add remove list help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand channel; and not __fish_seen_subcommand_from read add remove list help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and not __fish_seen_subcommand_from read add remove list help" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and not __fish_seen_subcommand_from read add remove list help" -f -a "read" -d 'Print the latest messages of a chat'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and not __fish_seen_subcommand_from read add remove list help" -f -a "add" -d 'Register a chat export, so that search and recall cover it'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and not __fish_seen_subcommand_from read add remove list help" -f -a "remove" -d 'Forget a registered export; its files stay'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and not __fish_seen_subcommand_from read add remove list help" -f -a "list" -d 'List the registered exports, and the chats that an agent has sessions in'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and not __fish_seen_subcommand_from read add remove list help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from read" -l thread -d 'A thread or topic in that channel' -r
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from read" -l since -d 'Read back to this time: a length such as 3d, a date, or `all` [default: 24h]' -r
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from read" -l limit -d 'Read this many messages, in place of 50 or 100' -r
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from read" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from read" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from read" -l allow-private -d 'Read past the latest 50 messages of a private chat; ask the user first'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from read" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from read" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from add" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from add" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from remove" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from remove" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from help" -f -a "read" -d 'Print the latest messages of a chat'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from help" -f -a "add" -d 'Register a chat export, so that search and recall cover it'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from help" -f -a "remove" -d 'Forget a registered export; its files stay'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the registered exports, and the chats that an agent has sessions in'
complete -c ctx -n "__fish_ctx_using_subcommand channel; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and not __fish_seen_subcommand_from write list show help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand handover; and not __fish_seen_subcommand_from write list show help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand handover; and not __fish_seen_subcommand_from write list show help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and not __fish_seen_subcommand_from write list show help" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and not __fish_seen_subcommand_from write list show help" -f -a "write" -d 'Write a handover, and fold the waiting closeouts into it'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and not __fish_seen_subcommand_from write list show help" -f -a "list" -d 'List the handovers, newest first'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and not __fish_seen_subcommand_from write list show help" -f -a "show" -d 'Print a handover'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and not __fish_seen_subcommand_from write list show help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l summary -d 'What was done' -r
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l next -d 'The first thing to do next' -r
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l highlights -d 'What stood out' -r
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l open-questions -d 'What is still undecided' -r
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l commit -d 'Record this commit instead of HEAD' -r
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l from-session -d 'Draft the texts that are not given from a transcript: the newest, or this one' -r -f -a "(ctx session list --ids 2>/dev/null)\t''"
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l no-fold -d 'Write a checkpoint, and leave the closeouts for the next handover'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l fold-all -d 'Also fold closeouts that are older than the last handover'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l allow-private -d 'Let --from-session store from a private chat'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l dry-run -d 'Print the handover instead of writing it'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from write" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from list" -l limit -d 'List at most this many' -r
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from show" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from help" -f -a "write" -d 'Write a handover, and fold the waiting closeouts into it'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the handovers, newest first'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from help" -f -a "show" -d 'Print a handover'
complete -c ctx -n "__fish_ctx_using_subcommand handover; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and not __fish_seen_subcommand_from begin closeout abort status help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and not __fish_seen_subcommand_from begin closeout abort status help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and not __fish_seen_subcommand_from begin closeout abort status help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and not __fish_seen_subcommand_from begin closeout abort status help" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and not __fish_seen_subcommand_from begin closeout abort status help" -f -a "begin" -d 'Record that a pass has started'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and not __fish_seen_subcommand_from begin closeout abort status help" -f -a "closeout" -d 'Record a finished pass in a closeout, and advance the coverage ledger'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and not __fish_seen_subcommand_from begin closeout abort status help" -f -a "abort" -d 'Give up a pass that has begun, so that it is no longer reported'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and not __fish_seen_subcommand_from begin closeout abort status help" -f -a "status" -d 'Show coverage, unfolded work and the hints for the next pass'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and not __fish_seen_subcommand_from begin closeout abort status help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -l mode -d 'ingest, ask, ground or site-review' -r -f -a "ingest\t''
ask\t''
ground\t''
site-review\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -l pass-mode -d 'For ingest: topic-page (the default), triage or evidence-only' -r -f -a "topic-page\t''
triage\t''
evidence-only\t''
read-only\t''
n/a\t''
refresh\t''
mechanical\t''
n/a\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -l reason -d 'Why this pass-mode; a closeout needs it for triage, evidence-only and reopening a source' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -l input -d 'A source of the pass, or the question of an ask pass; may be repeated' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -l topic -d 'The topic of the pass' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -l done-when -d 'The pass\'s definition of done' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from begin" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l changed -d 'What the pass changed or found' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l next -d 'The hint for the next pass, or `none`' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l mode -d 'ingest, ask, ground or site-review' -r -f -a "ingest\t''
ask\t''
ground\t''
site-review\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l pass-mode -d 'For ingest: topic-page (the default), triage or evidence-only' -r -f -a "topic-page\t''
triage\t''
evidence-only\t''
read-only\t''
n/a\t''
refresh\t''
mechanical\t''
n/a\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l reason -d 'Why this pass-mode; a closeout needs it for triage, evidence-only and reopening a source' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l input -d 'A source of the pass, or the question of an ask pass; may be repeated' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l topic -d 'The topic of the pass' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l done-when -d 'The pass\'s definition of done' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l result -d 'produced, extended, "deferred (WHY)" or not-applicable' -r -f -a "produced\t''
extended\t''
deferred\t''
not-applicable\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l coverage -d 'A source\'s new state; may be repeated' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l residue -d 'What was left out of a source in --coverage; may be repeated' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l body -d 'A Markdown file with further sections' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from closeout" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from abort" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from abort" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from abort" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from abort" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from status" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from status" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from help" -f -a "begin" -d 'Record that a pass has started'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from help" -f -a "closeout" -d 'Record a finished pass in a closeout, and advance the coverage ledger'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from help" -f -a "abort" -d 'Give up a pass that has begun, so that it is no longer reported'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from help" -f -a "status" -d 'Show coverage, unfolded work and the hints for the next pass'
complete -c ctx -n "__fish_ctx_using_subcommand kb-ingest; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -f -a "list" -d 'List the topic pages and the sources'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -f -a "show" -d 'Print a topic\'s page, a source or a row of evidence'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -f -a "topic" -d 'Work on topic pages'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -f -a "note" -d 'Park a finding for a later pass'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -f -a "evidence" -d 'Add a claim to the evidence index, and print its id'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -f -a "reindex" -d 'Refresh the list of topics in kb/index.md'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and not __fish_seen_subcommand_from list show topic note evidence reindex help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from show" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from show" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from topic" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from topic" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from topic" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from topic" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from topic" -f -a "new" -d 'Start a topic page, and list it in kb/index.md'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from topic" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from note" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from note" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from note" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from note" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -l source -d 'The source\'s short name' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -l locator -d 'Where in the source' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -l confidence -d 'high, medium, low or speculative' -r -f -a "high\t''
medium\t''
low\t''
speculative\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -l tag -d 'A tag; may be repeated' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -l occurred -d 'When it happened, if the source is dated' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -l sha -d 'The commit, if the source is in this repository' -r
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from evidence" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from reindex" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from reindex" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from reindex" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from reindex" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the topic pages and the sources'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from help" -f -a "show" -d 'Print a topic\'s page, a source or a row of evidence'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from help" -f -a "topic" -d 'Work on topic pages'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from help" -f -a "note" -d 'Park a finding for a later pass'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from help" -f -a "evidence" -d 'Add a claim to the evidence index, and print its id'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from help" -f -a "reindex" -d 'Refresh the list of topics in kb/index.md'
complete -c ctx -n "__fish_ctx_using_subcommand kb; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand add; and not __fish_seen_subcommand_from task decision learning convention help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand add; and not __fish_seen_subcommand_from task decision learning convention help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand add; and not __fish_seen_subcommand_from task decision learning convention help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand add; and not __fish_seen_subcommand_from task decision learning convention help" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand add; and not __fish_seen_subcommand_from task decision learning convention help" -f -a "task" -d 'Add an open task to TASKS.md'
complete -c ctx -n "__fish_ctx_using_subcommand add; and not __fish_seen_subcommand_from task decision learning convention help" -f -a "decision" -d 'Add a decision to DECISIONS.md'
complete -c ctx -n "__fish_ctx_using_subcommand add; and not __fish_seen_subcommand_from task decision learning convention help" -f -a "learning" -d 'Add a learning to LEARNINGS.md'
complete -c ctx -n "__fish_ctx_using_subcommand add; and not __fish_seen_subcommand_from task decision learning convention help" -f -a "convention" -d 'Add a convention to CONVENTIONS.md'
complete -c ctx -n "__fish_ctx_using_subcommand add; and not __fish_seen_subcommand_from task decision learning convention help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from task" -l priority -d 'How urgent it is' -r -f -a "high\t''
medium\t''
low\t''"
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from task" -l section -d 'The heading to put it under, which is added if it is new' -r
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from task" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from task" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from task" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from task" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from decision" -l context -d 'What led to it' -r
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from decision" -l rationale -d 'Why this choice' -r
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from decision" -l consequence -d 'What follows from it' -r
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from decision" -l supersedes -d 'Words from the title of the decision that this one replaces' -r
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from decision" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from decision" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from decision" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from decision" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from learning" -l context -d 'What happened' -r
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from learning" -l lesson -d 'What it showed' -r
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from learning" -l application -d 'What to do from now on' -r
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from learning" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from learning" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from learning" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from learning" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from convention" -l section -d 'The heading to put it under, which is added if it is new' -r
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from convention" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from convention" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from convention" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from convention" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "task" -d 'Add an open task to TASKS.md'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "decision" -d 'Add a decision to DECISIONS.md'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "learning" -d 'Add a learning to LEARNINGS.md'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "convention" -d 'Add a convention to CONVENTIONS.md'
complete -c ctx -n "__fish_ctx_using_subcommand add; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand task; and not __fish_seen_subcommand_from list complete help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand task; and not __fish_seen_subcommand_from list complete help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand task; and not __fish_seen_subcommand_from list complete help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand task; and not __fish_seen_subcommand_from list complete help" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand task; and not __fish_seen_subcommand_from list complete help" -f -a "list" -d 'List the open tasks, the most pressing first'
complete -c ctx -n "__fish_ctx_using_subcommand task; and not __fish_seen_subcommand_from list complete help" -f -a "complete" -d 'Mark a task as done'
complete -c ctx -n "__fish_ctx_using_subcommand task; and not __fish_seen_subcommand_from list complete help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from list" -l all -d 'List those that are done or skipped too'
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from complete" -l line -d 'The task\'s line in TASKS.md, as `ctx task list` shows it' -r
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from complete" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from complete" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from complete" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from complete" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the open tasks, the most pressing first'
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from help" -f -a "complete" -d 'Mark a task as done'
complete -c ctx -n "__fish_ctx_using_subcommand task; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -f -a "check" -d 'Print a change\'s phase, its fields and the one thing to do next'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -f -a "list" -d 'List the active changes'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -f -a "init" -d 'Start a change in the open phase'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -f -a "set" -d 'Set fields of a change; `null` clears one'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -f -a "transition" -d 'Move a change on, if it has what that needs'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -f -a "checkpoint" -d 'Record how far a sub-agent build has got with its task'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -f -a "abandon" -d 'Give a change up, and move its files to the archive'
complete -c ctx -n "__fish_ctx_using_subcommand state; and not __fish_seen_subcommand_from check list init set transition checkpoint abandon help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from check" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from check" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from check" -l recover -d 'Also print the files to reload, the checkpoint, and whose the uncommitted files are'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from check" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from list" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from list" -l all -d 'List the archived ones too'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from list" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from init" -l workflow -d 'The same as WORKFLOW' -r -f -a "full\t''
hotfix\t''
tweak\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from init" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from init" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from init" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from init" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from set" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from set" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from set" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from set" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from transition" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from transition" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from transition" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from transition" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l task -d 'The task\'s number or words [default: the first unticked one]' -r
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l stage -d 'implementing, task-review, checkoff, done or blocked' -r -f -a "implementing\t''
task-review\t''
checkoff\t''
done\t''
blocked\t''
spec-review\t''
quality-review\t''
final-review\t''
final-fix\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l commit -d 'The commit that implements it' -r
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l file -d 'A file that it changed; may be repeated' -r
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l red -d 'How the test failed before' -r
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l green -d 'How it passed after' -r
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l passed -d 'A review that it has passed; may be repeated' -r
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l feedback -d 'The feedback that is still open, or `none`; may be repeated' -r
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l round -d 'The round of review and fixes, from 0' -r
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from checkpoint" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from abandon" -l reason -d 'Why it is given up' -r
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from abandon" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from abandon" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from abandon" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from abandon" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from help" -f -a "check" -d 'Print a change\'s phase, its fields and the one thing to do next'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the active changes'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from help" -f -a "init" -d 'Start a change in the open phase'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from help" -f -a "set" -d 'Set fields of a change; `null` clears one'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from help" -f -a "transition" -d 'Move a change on, if it has what that needs'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from help" -f -a "checkpoint" -d 'Record how far a sub-agent build has got with its task'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from help" -f -a "abandon" -d 'Give a change up, and move its files to the archive'
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand resume-probe" -l utterance -d 'The message, unless --stdin is given' -r
complete -c ctx -n "__fish_ctx_using_subcommand resume-probe" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand resume-probe" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand resume-probe" -l stdin -d 'Read the message from standard input'
complete -c ctx -n "__fish_ctx_using_subcommand resume-probe" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand resume-probe" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand init" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand init" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand init" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand init" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand doctor" -l files -d 'Check only these files, as they are on disk; this is for hook managers' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand doctor" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand doctor" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand doctor" -l staged -d 'Check the staged bytes, and fail only for what is being committed'
complete -c ctx -n "__fish_ctx_using_subcommand doctor" -l strict -d 'Fail for warnings too'
complete -c ctx -n "__fish_ctx_using_subcommand doctor" -l fix -d 'First mend what is unambiguous: interrupted writes, what a merge has doubled, and the list of topics'
complete -c ctx -n "__fish_ctx_using_subcommand doctor" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand doctor" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -f -a "install" -d 'Add the hook to an agent, to git or to a shell'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -f -a "uninstall" -d 'Remove the hook, and nothing else'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -f -a "status" -d 'Say which hooks are installed and when each last ran'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -f -a "shell" -d 'Print the script that shows unfinished work on entering a project'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -f -a "run" -d 'Answer a host\'s hook event, read as JSON from standard input'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and not __fish_seen_subcommand_from install uninstall status shell run help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from install" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from install" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from install" -l user -d 'For all of your projects, rather than this one'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from install" -l dry-run -d 'Print the changes as a diff instead of making them'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from install" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l user -d 'For all of your projects, rather than this one'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l dry-run -d 'Print the changes as a diff instead of making them'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from status" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from status" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from shell" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from shell" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from shell" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from shell" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from run" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from run" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from run" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "install" -d 'Add the hook to an agent, to git or to a shell'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "uninstall" -d 'Remove the hook, and nothing else'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "status" -d 'Say which hooks are installed and when each last ran'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "shell" -d 'Print the script that shows unfinished work on entering a project'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "run" -d 'Answer a host\'s hook event, read as JSON from standard input'
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and not __fish_seen_subcommand_from install uninstall help" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and not __fish_seen_subcommand_from install uninstall help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and not __fish_seen_subcommand_from install uninstall help" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and not __fish_seen_subcommand_from install uninstall help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and not __fish_seen_subcommand_from install uninstall help" -f -a "install" -d 'Add the server to an agent\'s settings'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and not __fish_seen_subcommand_from install uninstall help" -f -a "uninstall" -d 'Remove the server, and nothing else'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and not __fish_seen_subcommand_from install uninstall help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from install" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from install" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from install" -l user -d 'For all of your projects, rather than this one'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from install" -l dry-run -d 'Print the changes as a diff instead of making them'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from install" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from uninstall" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from uninstall" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from uninstall" -l user -d 'For all of your projects, rather than this one'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from uninstall" -l dry-run -d 'Print the changes as a diff instead of making them'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from uninstall" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from uninstall" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from help" -f -a "install" -d 'Add the server to an agent\'s settings'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from help" -f -a "uninstall" -d 'Remove the server, and nothing else'
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand completions" -s C -d 'Run as if started in this folder' -r -F
complete -c ctx -n "__fish_ctx_using_subcommand completions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c ctx -n "__fish_ctx_using_subcommand completions" -l json -d 'Print the result as JSON'
complete -c ctx -n "__fish_ctx_using_subcommand completions" -s h -l help -d 'Print help'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "remember" -d 'Print where the last session stood'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "status" -d 'List what you were in the middle of'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "resume" -d 'Continue a session, in its own agent or in another'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "browse" -d 'Look through your sessions in the terminal'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "recall" -d 'Find what a message refers to, before asking the user'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "search" -d 'Search this project\'s transcripts and notes, and the registered chat exports'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "log" -d 'List commits, each with the session and the request behind it'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "blame" -d 'Show the commit, the session and the request behind each line of a file'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "index" -d 'Bring the search index up to date for every project'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "session" -d 'List, read, keep, dismiss and adopt agents\' sessions'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "channel" -d 'Read a chat on Slack, Discord, Telegram or Signal, and register exports'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "handover" -d 'Write and read handovers: what one session tells the next'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "kb-ingest" -d 'Keep the books of a knowledge-base pass'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "kb" -d 'Read the knowledge base, and add pages, notes and evidence to it'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "add" -d 'Add a task, decision, learning or convention to .context/'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "task" -d 'List the tasks of TASKS.md, and tick them off'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "state" -d 'Record where a change stands, and resume it at that phase'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "resume-probe" -d 'Say whether a message should resume an active change'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "init" -d 'Create .context/ in this project, keeping every file that exists'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "doctor" -d 'Check .context/, the hooks and the transcripts for what is broken or contradicts itself'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "hook" -d 'Install and run the hooks that make recovery automatic'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "mcp" -d 'Serve recovery, search and history as MCP tools, or register that server with an agent'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "completions" -d 'Print the completion script for a shell'
complete -c ctx -n "__fish_ctx_using_subcommand help; and not __fish_seen_subcommand_from remember status resume browse recall search log blame index session channel handover kb-ingest kb add task state resume-probe init doctor hook mcp completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from session" -f -a "list" -d 'List this project\'s sessions from every agent, newest first'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from session" -f -a "show" -d 'Print a session as a conversation'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from session" -f -a "keep" -d 'Keep a redacted copy of a session, for when its agent deletes the transcript'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from session" -f -a "dismiss" -d 'Take a session off `ctx status` and out of the start hook, until it has new work'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from session" -f -a "adopt" -d 'Make the sessions of a folder that this project used to have its own'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from channel" -f -a "read" -d 'Print the latest messages of a chat'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from channel" -f -a "add" -d 'Register a chat export, so that search and recall cover it'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from channel" -f -a "remove" -d 'Forget a registered export; its files stay'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from channel" -f -a "list" -d 'List the registered exports, and the chats that an agent has sessions in'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from handover" -f -a "write" -d 'Write a handover, and fold the waiting closeouts into it'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from handover" -f -a "list" -d 'List the handovers, newest first'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from handover" -f -a "show" -d 'Print a handover'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb-ingest" -f -a "begin" -d 'Record that a pass has started'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb-ingest" -f -a "closeout" -d 'Record a finished pass in a closeout, and advance the coverage ledger'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb-ingest" -f -a "abort" -d 'Give up a pass that has begun, so that it is no longer reported'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb-ingest" -f -a "status" -d 'Show coverage, unfolded work and the hints for the next pass'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb" -f -a "list" -d 'List the topic pages and the sources'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb" -f -a "show" -d 'Print a topic\'s page, a source or a row of evidence'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb" -f -a "topic" -d 'Work on topic pages'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb" -f -a "note" -d 'Park a finding for a later pass'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb" -f -a "evidence" -d 'Add a claim to the evidence index, and print its id'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from kb" -f -a "reindex" -d 'Refresh the list of topics in kb/index.md'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from add" -f -a "task" -d 'Add an open task to TASKS.md'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from add" -f -a "decision" -d 'Add a decision to DECISIONS.md'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from add" -f -a "learning" -d 'Add a learning to LEARNINGS.md'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from add" -f -a "convention" -d 'Add a convention to CONVENTIONS.md'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from task" -f -a "list" -d 'List the open tasks, the most pressing first'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from task" -f -a "complete" -d 'Mark a task as done'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from state" -f -a "check" -d 'Print a change\'s phase, its fields and the one thing to do next'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from state" -f -a "list" -d 'List the active changes'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from state" -f -a "init" -d 'Start a change in the open phase'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from state" -f -a "set" -d 'Set fields of a change; `null` clears one'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from state" -f -a "transition" -d 'Move a change on, if it has what that needs'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from state" -f -a "checkpoint" -d 'Record how far a sub-agent build has got with its task'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from state" -f -a "abandon" -d 'Give a change up, and move its files to the archive'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "install" -d 'Add the hook to an agent, to git or to a shell'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "uninstall" -d 'Remove the hook, and nothing else'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "status" -d 'Say which hooks are installed and when each last ran'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "shell" -d 'Print the script that shows unfinished work on entering a project'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from hook" -f -a "run" -d 'Answer a host\'s hook event, read as JSON from standard input'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "install" -d 'Add the server to an agent\'s settings'
complete -c ctx -n "__fish_ctx_using_subcommand help; and __fish_seen_subcommand_from mcp" -f -a "uninstall" -d 'Remove the server, and nothing else'
complete -c ctx -n "__fish_ctx_using_subcommand resume" -f -a "(ctx session list --ids 2>/dev/null)"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from show" -f -a "(ctx session list --ids 2>/dev/null)"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from keep" -f -a "(ctx session list --ids 2>/dev/null)"
complete -c ctx -n "__fish_ctx_using_subcommand session; and __fish_seen_subcommand_from dismiss" -f -a "(ctx session list --ids 2>/dev/null)"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from init" -f -a "full hotfix tweak"
complete -c ctx -n "__fish_ctx_using_subcommand state; and __fish_seen_subcommand_from transition" -f -a "open-complete design-complete build-complete verify-pass verify-fail archive-confirm archived archive-reopen preset-escalate"
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from install" -f -a "claude codex gemini opencode openclaw pi copilot cursor kilo cline qwen droid kimi git bash zsh fish"
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from uninstall" -f -a "claude codex gemini opencode openclaw pi copilot cursor kilo cline qwen droid kimi git bash zsh fish"
complete -c ctx -n "__fish_ctx_using_subcommand hook; and __fish_seen_subcommand_from shell" -f -a "bash zsh fish sh"
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from install" -f -a "claude codex gemini opencode openclaw pi copilot copilot-chat cursor kilo cline roo qwen goose droid kimi aider amp continue antigravity grok zed crush hermes"
complete -c ctx -n "__fish_ctx_using_subcommand mcp; and __fish_seen_subcommand_from uninstall" -f -a "claude codex gemini opencode openclaw pi copilot copilot-chat cursor kilo cline roo qwen goose droid kimi aider amp continue antigravity grok zed crush hermes"
complete -c ctx -n "__fish_ctx_using_subcommand completions" -f -a "bash elvish fish powershell zsh"
