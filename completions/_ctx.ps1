
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'ctx' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'ctx'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'ctx' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('remember', 'remember', [CompletionResultType]::ParameterValue, 'Print where the last session stood')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'List what you were in the middle of')
            [CompletionResult]::new('resume', 'resume', [CompletionResultType]::ParameterValue, 'Continue a session, in its own agent or in another')
            [CompletionResult]::new('browse', 'browse', [CompletionResultType]::ParameterValue, 'Look through your sessions in the terminal')
            [CompletionResult]::new('recall', 'recall', [CompletionResultType]::ParameterValue, 'Find what a message refers to, before asking the user')
            [CompletionResult]::new('search', 'search', [CompletionResultType]::ParameterValue, 'Search this project''s transcripts and notes, and the registered chat exports')
            [CompletionResult]::new('log', 'log', [CompletionResultType]::ParameterValue, 'List commits, each with the session and the request behind it')
            [CompletionResult]::new('blame', 'blame', [CompletionResultType]::ParameterValue, 'Show the commit, the session and the request behind each line of a file')
            [CompletionResult]::new('index', 'index', [CompletionResultType]::ParameterValue, 'Bring the search index up to date for every project')
            [CompletionResult]::new('session', 'session', [CompletionResultType]::ParameterValue, 'List, read, keep, dismiss and adopt agents'' sessions')
            [CompletionResult]::new('channel', 'channel', [CompletionResultType]::ParameterValue, 'Read a chat on Slack, Discord, Telegram or Signal, and register exports')
            [CompletionResult]::new('handover', 'handover', [CompletionResultType]::ParameterValue, 'Write and read handovers: what one session tells the next')
            [CompletionResult]::new('kb-ingest', 'kb-ingest', [CompletionResultType]::ParameterValue, 'Keep the books of a knowledge-base pass')
            [CompletionResult]::new('kb', 'kb', [CompletionResultType]::ParameterValue, 'Read the knowledge base, and add pages, notes and evidence to it')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Add a task, decision, learning or convention to .context/')
            [CompletionResult]::new('task', 'task', [CompletionResultType]::ParameterValue, 'List the tasks of TASKS.md, and tick them off')
            [CompletionResult]::new('state', 'state', [CompletionResultType]::ParameterValue, 'Record where a change stands, and resume it at that phase')
            [CompletionResult]::new('resume-probe', 'resume-probe', [CompletionResultType]::ParameterValue, 'Say whether a message should resume an active change')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Create .context/ in this project, keeping every file that exists')
            [CompletionResult]::new('doctor', 'doctor', [CompletionResultType]::ParameterValue, 'Check .context/, the hooks and the transcripts for what is broken or contradicts itself')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Install and run the hooks that make recovery automatic')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'Serve recovery, search and history as MCP tools, or register that server with an agent')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;remember' {
            [CompletionResult]::new('--session', '--session', [CompletionResultType]::ParameterName, 'Recover this session instead of the one that ranks first')
            [CompletionResult]::new('--channel', '--channel', [CompletionResultType]::ParameterName, 'The chat to work from: platform:id, the path of an export, or PATH#CHAT')
            [CompletionResult]::new('--thread', '--thread', [CompletionResultType]::ParameterName, 'A thread or topic in that channel')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Recover nothing older than this: a length such as 3d, a date, or `all`')
            [CompletionResult]::new('--budget', '--budget', [CompletionResultType]::ParameterName, 'The most bytes to print; more gives more of the conversation, up to 200000 [default: 9500]')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--short', '--short', [CompletionResultType]::ParameterName, 'Print only what a new session is told, 2 KB at most')
            [CompletionResult]::new('--save', '--save', [CompletionResultType]::ParameterName, 'Also append a short note to today''s memory file')
            [CompletionResult]::new('--allow-private', '--allow-private', [CompletionResultType]::ParameterName, 'Read past the latest 50 messages of a private chat, and let --save store from one')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;status' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Cover every project on this machine')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;resume' {
            [CompletionResult]::new('--in', '--in', [CompletionResultType]::ParameterName, 'Carry the work to this agent')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--print', '--print', [CompletionResultType]::ParameterName, 'Print the command instead of running it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;browse' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;recall' {
            [CompletionResult]::new('--channel', '--channel', [CompletionResultType]::ParameterName, 'The chat to work from: platform:id, the path of an export, or PATH#CHAT')
            [CompletionResult]::new('--thread', '--thread', [CompletionResultType]::ParameterName, 'A thread or topic in that channel')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--stdin', '--stdin', [CompletionResultType]::ParameterName, 'Read the message from standard input')
            [CompletionResult]::new('--detect', '--detect', [CompletionResultType]::ParameterName, 'Only say whether the message implies missing context')
            [CompletionResult]::new('--allow-private', '--allow-private', [CompletionResultType]::ParameterName, 'Search private chats and personal notes too; ask the user first')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;search' {
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'List the sessions that edited or read this file or folder, and that hold the words if any are given')
            [CompletionResult]::new('--session', '--session', [CompletionResultType]::ParameterName, 'Search only this session, with its sub-agents and the sessions that it continues, and print more of each hit')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Print at most this many hits')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Find nothing older than this: a length such as 3d, or a date')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Search only this agent''s sessions')
            [CompletionResult]::new('--role', '--role', [CompletionResultType]::ParameterName, 'Search only what this kind of author wrote')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Also print this many messages on each side of a hit')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--exact', '--exact', [CompletionResultType]::ParameterName, 'Find this very text, in any letter case and in tool output too, newest first and without the index')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Search every project and chat')
            [CompletionResult]::new('--allow-private', '--allow-private', [CompletionResultType]::ParameterName, 'Search private chats too')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;log' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Print at most this many commits')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Print at most this many commits')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'List nothing older than this: a length such as 3d, or a date')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;blame' {
            [CompletionResult]::new('-L', '-L ', [CompletionResultType]::ParameterName, 'Show only these lines: 40,60 or 40,+20 or 40, to the end')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;index' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--rebuild', '--rebuild', [CompletionResultType]::ParameterName, 'Read everything again')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;session' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List this project''s sessions from every agent, newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a session as a conversation')
            [CompletionResult]::new('keep', 'keep', [CompletionResultType]::ParameterValue, 'Keep a redacted copy of a session, for when its agent deletes the transcript')
            [CompletionResult]::new('dismiss', 'dismiss', [CompletionResultType]::ParameterValue, 'Take a session off `ctx status` and out of the start hook, until it has new work')
            [CompletionResult]::new('adopt', 'adopt', [CompletionResultType]::ParameterValue, 'Make the sessions of a folder that this project used to have its own')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;session;list' {
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'List only this agent''s')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'List nothing older than this: a length such as 3d, or a date')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'List at most this many')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'List the sessions of every project and chat')
            [CompletionResult]::new('--ids', '--ids', [CompletionResultType]::ParameterName, 'Print only the ids, one on each line')
            [CompletionResult]::new('--allow-private', '--allow-private', [CompletionResultType]::ParameterName, 'Show the last request of private chats too')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;session;show' {
            [CompletionResult]::new('--page', '--page', [CompletionResultType]::ParameterName, 'Print this page: a number from 1, `last` or `all`')
            [CompletionResult]::new('--line', '--line', [CompletionResultType]::ParameterName, 'Print what is on this line of the transcript in full, and what surrounds it')
            [CompletionResult]::new('--role', '--role', [CompletionResultType]::ParameterName, 'Print only the messages of this role')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--calls', '--calls', [CompletionResultType]::ParameterName, 'Add each command''s output, and each edit as a diff')
            [CompletionResult]::new('--allow-private', '--allow-private', [CompletionResultType]::ParameterName, 'Read past the latest 50 messages of a private chat')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;session;keep' {
            [CompletionResult]::new('--remove', '--remove', [CompletionResultType]::ParameterName, 'Remove the copy of this session')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'Keep every session of this project')
            [CompletionResult]::new('--list', '--list', [CompletionResultType]::ParameterName, 'List the kept sessions of every project')
            [CompletionResult]::new('--allow-private', '--allow-private', [CompletionResultType]::ParameterName, 'Keep private chats too')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;session;dismiss' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--undo', '--undo', [CompletionResultType]::ParameterName, 'Bring it back')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;session;adopt' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--undo', '--undo', [CompletionResultType]::ParameterName, 'Take the adoption back')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;session;help' {
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List this project''s sessions from every agent, newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a session as a conversation')
            [CompletionResult]::new('keep', 'keep', [CompletionResultType]::ParameterValue, 'Keep a redacted copy of a session, for when its agent deletes the transcript')
            [CompletionResult]::new('dismiss', 'dismiss', [CompletionResultType]::ParameterValue, 'Take a session off `ctx status` and out of the start hook, until it has new work')
            [CompletionResult]::new('adopt', 'adopt', [CompletionResultType]::ParameterValue, 'Make the sessions of a folder that this project used to have its own')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;session;help;list' {
            break
        }
        'ctx;session;help;show' {
            break
        }
        'ctx;session;help;keep' {
            break
        }
        'ctx;session;help;dismiss' {
            break
        }
        'ctx;session;help;adopt' {
            break
        }
        'ctx;session;help;help' {
            break
        }
        'ctx;channel' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('read', 'read', [CompletionResultType]::ParameterValue, 'Print the latest messages of a chat')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Register a chat export, so that search and recall cover it')
            [CompletionResult]::new('remove', 'remove', [CompletionResultType]::ParameterValue, 'Forget a registered export; its files stay')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the registered exports, and the chats that an agent has sessions in')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;channel;read' {
            [CompletionResult]::new('--thread', '--thread', [CompletionResultType]::ParameterName, 'A thread or topic in that channel')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Read back to this time: a length such as 3d, a date, or `all` [default: 24h]')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Read this many messages, in place of 50 or 100')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--allow-private', '--allow-private', [CompletionResultType]::ParameterName, 'Read past the latest 50 messages of a private chat; ask the user first')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;channel;add' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;channel;remove' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;channel;list' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;channel;help' {
            [CompletionResult]::new('read', 'read', [CompletionResultType]::ParameterValue, 'Print the latest messages of a chat')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Register a chat export, so that search and recall cover it')
            [CompletionResult]::new('remove', 'remove', [CompletionResultType]::ParameterValue, 'Forget a registered export; its files stay')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the registered exports, and the chats that an agent has sessions in')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;channel;help;read' {
            break
        }
        'ctx;channel;help;add' {
            break
        }
        'ctx;channel;help;remove' {
            break
        }
        'ctx;channel;help;list' {
            break
        }
        'ctx;channel;help;help' {
            break
        }
        'ctx;handover' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('write', 'write', [CompletionResultType]::ParameterValue, 'Write a handover, and fold the waiting closeouts into it')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the handovers, newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a handover')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;handover;write' {
            [CompletionResult]::new('--summary', '--summary', [CompletionResultType]::ParameterName, 'What was done')
            [CompletionResult]::new('--next', '--next', [CompletionResultType]::ParameterName, 'The first thing to do next')
            [CompletionResult]::new('--highlights', '--highlights', [CompletionResultType]::ParameterName, 'What stood out')
            [CompletionResult]::new('--open-questions', '--open-questions', [CompletionResultType]::ParameterName, 'What is still undecided')
            [CompletionResult]::new('--commit', '--commit', [CompletionResultType]::ParameterName, 'Record this commit instead of HEAD')
            [CompletionResult]::new('--from-session', '--from-session', [CompletionResultType]::ParameterName, 'Draft the texts that are not given from a transcript: the newest, or this one')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--no-fold', '--no-fold', [CompletionResultType]::ParameterName, 'Write a checkpoint, and leave the closeouts for the next handover')
            [CompletionResult]::new('--fold-all', '--fold-all', [CompletionResultType]::ParameterName, 'Also fold closeouts that are older than the last handover')
            [CompletionResult]::new('--allow-private', '--allow-private', [CompletionResultType]::ParameterName, 'Let --from-session store from a private chat')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print the handover instead of writing it')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;handover;list' {
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'List at most this many')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;handover;show' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;handover;help' {
            [CompletionResult]::new('write', 'write', [CompletionResultType]::ParameterValue, 'Write a handover, and fold the waiting closeouts into it')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the handovers, newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a handover')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;handover;help;write' {
            break
        }
        'ctx;handover;help;list' {
            break
        }
        'ctx;handover;help;show' {
            break
        }
        'ctx;handover;help;help' {
            break
        }
        'ctx;kb-ingest' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('begin', 'begin', [CompletionResultType]::ParameterValue, 'Record that a pass has started')
            [CompletionResult]::new('closeout', 'closeout', [CompletionResultType]::ParameterValue, 'Record a finished pass in a closeout, and advance the coverage ledger')
            [CompletionResult]::new('abort', 'abort', [CompletionResultType]::ParameterValue, 'Give up a pass that has begun, so that it is no longer reported')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Show coverage, unfolded work and the hints for the next pass')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;kb-ingest;begin' {
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'ingest, ask, ground or site-review')
            [CompletionResult]::new('--pass-mode', '--pass-mode', [CompletionResultType]::ParameterName, 'For ingest: topic-page (the default), triage or evidence-only')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why this pass-mode; a closeout needs it for triage, evidence-only and reopening a source')
            [CompletionResult]::new('--input', '--input', [CompletionResultType]::ParameterName, 'A source of the pass, or the question of an ask pass; may be repeated')
            [CompletionResult]::new('--topic', '--topic', [CompletionResultType]::ParameterName, 'The topic of the pass')
            [CompletionResult]::new('--done-when', '--done-when', [CompletionResultType]::ParameterName, 'The pass''s definition of done')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;kb-ingest;closeout' {
            [CompletionResult]::new('--changed', '--changed', [CompletionResultType]::ParameterName, 'What the pass changed or found')
            [CompletionResult]::new('--next', '--next', [CompletionResultType]::ParameterName, 'The hint for the next pass, or `none`')
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'ingest, ask, ground or site-review')
            [CompletionResult]::new('--pass-mode', '--pass-mode', [CompletionResultType]::ParameterName, 'For ingest: topic-page (the default), triage or evidence-only')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why this pass-mode; a closeout needs it for triage, evidence-only and reopening a source')
            [CompletionResult]::new('--input', '--input', [CompletionResultType]::ParameterName, 'A source of the pass, or the question of an ask pass; may be repeated')
            [CompletionResult]::new('--topic', '--topic', [CompletionResultType]::ParameterName, 'The topic of the pass')
            [CompletionResult]::new('--done-when', '--done-when', [CompletionResultType]::ParameterName, 'The pass''s definition of done')
            [CompletionResult]::new('--result', '--result', [CompletionResultType]::ParameterName, 'produced, extended, "deferred (WHY)" or not-applicable')
            [CompletionResult]::new('--coverage', '--coverage', [CompletionResultType]::ParameterName, 'A source''s new state; may be repeated')
            [CompletionResult]::new('--residue', '--residue', [CompletionResultType]::ParameterName, 'What was left out of a source in --coverage; may be repeated')
            [CompletionResult]::new('--body', '--body', [CompletionResultType]::ParameterName, 'A Markdown file with further sections')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;kb-ingest;abort' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;kb-ingest;status' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;kb-ingest;help' {
            [CompletionResult]::new('begin', 'begin', [CompletionResultType]::ParameterValue, 'Record that a pass has started')
            [CompletionResult]::new('closeout', 'closeout', [CompletionResultType]::ParameterValue, 'Record a finished pass in a closeout, and advance the coverage ledger')
            [CompletionResult]::new('abort', 'abort', [CompletionResultType]::ParameterValue, 'Give up a pass that has begun, so that it is no longer reported')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Show coverage, unfolded work and the hints for the next pass')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;kb-ingest;help;begin' {
            break
        }
        'ctx;kb-ingest;help;closeout' {
            break
        }
        'ctx;kb-ingest;help;abort' {
            break
        }
        'ctx;kb-ingest;help;status' {
            break
        }
        'ctx;kb-ingest;help;help' {
            break
        }
        'ctx;kb' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the topic pages and the sources')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a topic''s page, a source or a row of evidence')
            [CompletionResult]::new('topic', 'topic', [CompletionResultType]::ParameterValue, 'Work on topic pages')
            [CompletionResult]::new('note', 'note', [CompletionResultType]::ParameterValue, 'Park a finding for a later pass')
            [CompletionResult]::new('evidence', 'evidence', [CompletionResultType]::ParameterValue, 'Add a claim to the evidence index, and print its id')
            [CompletionResult]::new('reindex', 'reindex', [CompletionResultType]::ParameterValue, 'Refresh the list of topics in kb/index.md')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;kb;list' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;kb;show' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;kb;topic' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Start a topic page, and list it in kb/index.md')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;kb;topic;new' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;kb;topic;help' {
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Start a topic page, and list it in kb/index.md')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;kb;topic;help;new' {
            break
        }
        'ctx;kb;topic;help;help' {
            break
        }
        'ctx;kb;note' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;kb;evidence' {
            [CompletionResult]::new('--source', '--source', [CompletionResultType]::ParameterName, 'The source''s short name')
            [CompletionResult]::new('--locator', '--locator', [CompletionResultType]::ParameterName, 'Where in the source')
            [CompletionResult]::new('--confidence', '--confidence', [CompletionResultType]::ParameterName, 'high, medium, low or speculative')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'A tag; may be repeated')
            [CompletionResult]::new('--occurred', '--occurred', [CompletionResultType]::ParameterName, 'When it happened, if the source is dated')
            [CompletionResult]::new('--sha', '--sha', [CompletionResultType]::ParameterName, 'The commit, if the source is in this repository')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;kb;reindex' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;kb;help' {
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the topic pages and the sources')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a topic''s page, a source or a row of evidence')
            [CompletionResult]::new('topic', 'topic', [CompletionResultType]::ParameterValue, 'Work on topic pages')
            [CompletionResult]::new('note', 'note', [CompletionResultType]::ParameterValue, 'Park a finding for a later pass')
            [CompletionResult]::new('evidence', 'evidence', [CompletionResultType]::ParameterValue, 'Add a claim to the evidence index, and print its id')
            [CompletionResult]::new('reindex', 'reindex', [CompletionResultType]::ParameterValue, 'Refresh the list of topics in kb/index.md')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;kb;help;list' {
            break
        }
        'ctx;kb;help;show' {
            break
        }
        'ctx;kb;help;topic' {
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Start a topic page, and list it in kb/index.md')
            break
        }
        'ctx;kb;help;topic;new' {
            break
        }
        'ctx;kb;help;note' {
            break
        }
        'ctx;kb;help;evidence' {
            break
        }
        'ctx;kb;help;reindex' {
            break
        }
        'ctx;kb;help;help' {
            break
        }
        'ctx;add' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('task', 'task', [CompletionResultType]::ParameterValue, 'Add an open task to TASKS.md')
            [CompletionResult]::new('decision', 'decision', [CompletionResultType]::ParameterValue, 'Add a decision to DECISIONS.md')
            [CompletionResult]::new('learning', 'learning', [CompletionResultType]::ParameterValue, 'Add a learning to LEARNINGS.md')
            [CompletionResult]::new('convention', 'convention', [CompletionResultType]::ParameterValue, 'Add a convention to CONVENTIONS.md')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;add;task' {
            [CompletionResult]::new('--priority', '--priority', [CompletionResultType]::ParameterName, 'How urgent it is')
            [CompletionResult]::new('--section', '--section', [CompletionResultType]::ParameterName, 'The heading to put it under, which is added if it is new')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;add;decision' {
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'What led to it')
            [CompletionResult]::new('--rationale', '--rationale', [CompletionResultType]::ParameterName, 'Why this choice')
            [CompletionResult]::new('--consequence', '--consequence', [CompletionResultType]::ParameterName, 'What follows from it')
            [CompletionResult]::new('--supersedes', '--supersedes', [CompletionResultType]::ParameterName, 'Words from the title of the decision that this one replaces')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;add;learning' {
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'What happened')
            [CompletionResult]::new('--lesson', '--lesson', [CompletionResultType]::ParameterName, 'What it showed')
            [CompletionResult]::new('--application', '--application', [CompletionResultType]::ParameterName, 'What to do from now on')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;add;convention' {
            [CompletionResult]::new('--section', '--section', [CompletionResultType]::ParameterName, 'The heading to put it under, which is added if it is new')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;add;help' {
            [CompletionResult]::new('task', 'task', [CompletionResultType]::ParameterValue, 'Add an open task to TASKS.md')
            [CompletionResult]::new('decision', 'decision', [CompletionResultType]::ParameterValue, 'Add a decision to DECISIONS.md')
            [CompletionResult]::new('learning', 'learning', [CompletionResultType]::ParameterValue, 'Add a learning to LEARNINGS.md')
            [CompletionResult]::new('convention', 'convention', [CompletionResultType]::ParameterValue, 'Add a convention to CONVENTIONS.md')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;add;help;task' {
            break
        }
        'ctx;add;help;decision' {
            break
        }
        'ctx;add;help;learning' {
            break
        }
        'ctx;add;help;convention' {
            break
        }
        'ctx;add;help;help' {
            break
        }
        'ctx;task' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the open tasks, the most pressing first')
            [CompletionResult]::new('complete', 'complete', [CompletionResultType]::ParameterValue, 'Mark a task as done')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;task;list' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'List those that are done or skipped too')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;task;complete' {
            [CompletionResult]::new('--line', '--line', [CompletionResultType]::ParameterName, 'The task''s line in TASKS.md, as `ctx task list` shows it')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;task;help' {
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the open tasks, the most pressing first')
            [CompletionResult]::new('complete', 'complete', [CompletionResultType]::ParameterValue, 'Mark a task as done')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;task;help;list' {
            break
        }
        'ctx;task;help;complete' {
            break
        }
        'ctx;task;help;help' {
            break
        }
        'ctx;state' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Print a change''s phase, its fields and the one thing to do next')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the active changes')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Start a change in the open phase')
            [CompletionResult]::new('set', 'set', [CompletionResultType]::ParameterValue, 'Set fields of a change; `null` clears one')
            [CompletionResult]::new('transition', 'transition', [CompletionResultType]::ParameterValue, 'Move a change on, if it has what that needs')
            [CompletionResult]::new('checkpoint', 'checkpoint', [CompletionResultType]::ParameterValue, 'Record how far a sub-agent build has got with its task')
            [CompletionResult]::new('abandon', 'abandon', [CompletionResultType]::ParameterValue, 'Give a change up, and move its files to the archive')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;state;check' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--recover', '--recover', [CompletionResultType]::ParameterName, 'Also print the files to reload, the checkpoint, and whose the uncommitted files are')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;state;list' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'List the archived ones too')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;state;init' {
            [CompletionResult]::new('--workflow', '--workflow', [CompletionResultType]::ParameterName, 'The same as WORKFLOW')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;state;set' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;state;transition' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;state;checkpoint' {
            [CompletionResult]::new('--task', '--task', [CompletionResultType]::ParameterName, 'The task''s number or words [default: the first unticked one]')
            [CompletionResult]::new('--stage', '--stage', [CompletionResultType]::ParameterName, 'implementing, task-review, checkoff, done or blocked')
            [CompletionResult]::new('--commit', '--commit', [CompletionResultType]::ParameterName, 'The commit that implements it')
            [CompletionResult]::new('--file', '--file', [CompletionResultType]::ParameterName, 'A file that it changed; may be repeated')
            [CompletionResult]::new('--red', '--red', [CompletionResultType]::ParameterName, 'How the test failed before')
            [CompletionResult]::new('--green', '--green', [CompletionResultType]::ParameterName, 'How it passed after')
            [CompletionResult]::new('--passed', '--passed', [CompletionResultType]::ParameterName, 'A review that it has passed; may be repeated')
            [CompletionResult]::new('--feedback', '--feedback', [CompletionResultType]::ParameterName, 'The feedback that is still open, or `none`; may be repeated')
            [CompletionResult]::new('--round', '--round', [CompletionResultType]::ParameterName, 'The round of review and fixes, from 0')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;state;abandon' {
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why it is given up')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;state;help' {
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Print a change''s phase, its fields and the one thing to do next')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the active changes')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Start a change in the open phase')
            [CompletionResult]::new('set', 'set', [CompletionResultType]::ParameterValue, 'Set fields of a change; `null` clears one')
            [CompletionResult]::new('transition', 'transition', [CompletionResultType]::ParameterValue, 'Move a change on, if it has what that needs')
            [CompletionResult]::new('checkpoint', 'checkpoint', [CompletionResultType]::ParameterValue, 'Record how far a sub-agent build has got with its task')
            [CompletionResult]::new('abandon', 'abandon', [CompletionResultType]::ParameterValue, 'Give a change up, and move its files to the archive')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;state;help;check' {
            break
        }
        'ctx;state;help;list' {
            break
        }
        'ctx;state;help;init' {
            break
        }
        'ctx;state;help;set' {
            break
        }
        'ctx;state;help;transition' {
            break
        }
        'ctx;state;help;checkpoint' {
            break
        }
        'ctx;state;help;abandon' {
            break
        }
        'ctx;state;help;help' {
            break
        }
        'ctx;resume-probe' {
            [CompletionResult]::new('--utterance', '--utterance', [CompletionResultType]::ParameterName, 'The message, unless --stdin is given')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--stdin', '--stdin', [CompletionResultType]::ParameterName, 'Read the message from standard input')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;init' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;doctor' {
            [CompletionResult]::new('--files', '--files', [CompletionResultType]::ParameterName, 'Check only these files, as they are on disk; this is for hook managers')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--staged', '--staged', [CompletionResultType]::ParameterName, 'Check the staged bytes, and fail only for what is being committed')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Fail for warnings too')
            [CompletionResult]::new('--fix', '--fix', [CompletionResultType]::ParameterName, 'First mend what is unambiguous: interrupted writes, what a merge has doubled, and the list of topics')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;hook' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the hook to an agent, to git or to a shell')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Remove the hook, and nothing else')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Say which hooks are installed and when each last ran')
            [CompletionResult]::new('shell', 'shell', [CompletionResultType]::ParameterValue, 'Print the script that shows unfinished work on entering a project')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Answer a host''s hook event, read as JSON from standard input')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;hook;install' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'For all of your projects, rather than this one')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print the changes as a diff instead of making them')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;hook;uninstall' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'For all of your projects, rather than this one')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print the changes as a diff instead of making them')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;hook;status' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;hook;shell' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;hook;run' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;hook;help' {
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the hook to an agent, to git or to a shell')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Remove the hook, and nothing else')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Say which hooks are installed and when each last ran')
            [CompletionResult]::new('shell', 'shell', [CompletionResultType]::ParameterValue, 'Print the script that shows unfinished work on entering a project')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Answer a host''s hook event, read as JSON from standard input')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;hook;help;install' {
            break
        }
        'ctx;hook;help;uninstall' {
            break
        }
        'ctx;hook;help;status' {
            break
        }
        'ctx;hook;help;shell' {
            break
        }
        'ctx;hook;help;run' {
            break
        }
        'ctx;hook;help;help' {
            break
        }
        'ctx;mcp' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the server to an agent''s settings')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Remove the server, and nothing else')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;mcp;install' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'For all of your projects, rather than this one')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print the changes as a diff instead of making them')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'ctx;mcp;uninstall' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'For all of your projects, rather than this one')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print the changes as a diff instead of making them')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;mcp;help' {
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the server to an agent''s settings')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Remove the server, and nothing else')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;mcp;help;install' {
            break
        }
        'ctx;mcp;help;uninstall' {
            break
        }
        'ctx;mcp;help;help' {
            break
        }
        'ctx;completions' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in this folder')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the result as JSON')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'ctx;help' {
            [CompletionResult]::new('remember', 'remember', [CompletionResultType]::ParameterValue, 'Print where the last session stood')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'List what you were in the middle of')
            [CompletionResult]::new('resume', 'resume', [CompletionResultType]::ParameterValue, 'Continue a session, in its own agent or in another')
            [CompletionResult]::new('browse', 'browse', [CompletionResultType]::ParameterValue, 'Look through your sessions in the terminal')
            [CompletionResult]::new('recall', 'recall', [CompletionResultType]::ParameterValue, 'Find what a message refers to, before asking the user')
            [CompletionResult]::new('search', 'search', [CompletionResultType]::ParameterValue, 'Search this project''s transcripts and notes, and the registered chat exports')
            [CompletionResult]::new('log', 'log', [CompletionResultType]::ParameterValue, 'List commits, each with the session and the request behind it')
            [CompletionResult]::new('blame', 'blame', [CompletionResultType]::ParameterValue, 'Show the commit, the session and the request behind each line of a file')
            [CompletionResult]::new('index', 'index', [CompletionResultType]::ParameterValue, 'Bring the search index up to date for every project')
            [CompletionResult]::new('session', 'session', [CompletionResultType]::ParameterValue, 'List, read, keep, dismiss and adopt agents'' sessions')
            [CompletionResult]::new('channel', 'channel', [CompletionResultType]::ParameterValue, 'Read a chat on Slack, Discord, Telegram or Signal, and register exports')
            [CompletionResult]::new('handover', 'handover', [CompletionResultType]::ParameterValue, 'Write and read handovers: what one session tells the next')
            [CompletionResult]::new('kb-ingest', 'kb-ingest', [CompletionResultType]::ParameterValue, 'Keep the books of a knowledge-base pass')
            [CompletionResult]::new('kb', 'kb', [CompletionResultType]::ParameterValue, 'Read the knowledge base, and add pages, notes and evidence to it')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Add a task, decision, learning or convention to .context/')
            [CompletionResult]::new('task', 'task', [CompletionResultType]::ParameterValue, 'List the tasks of TASKS.md, and tick them off')
            [CompletionResult]::new('state', 'state', [CompletionResultType]::ParameterValue, 'Record where a change stands, and resume it at that phase')
            [CompletionResult]::new('resume-probe', 'resume-probe', [CompletionResultType]::ParameterValue, 'Say whether a message should resume an active change')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Create .context/ in this project, keeping every file that exists')
            [CompletionResult]::new('doctor', 'doctor', [CompletionResultType]::ParameterValue, 'Check .context/, the hooks and the transcripts for what is broken or contradicts itself')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Install and run the hooks that make recovery automatic')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'Serve recovery, search and history as MCP tools, or register that server with an agent')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'ctx;help;remember' {
            break
        }
        'ctx;help;status' {
            break
        }
        'ctx;help;resume' {
            break
        }
        'ctx;help;browse' {
            break
        }
        'ctx;help;recall' {
            break
        }
        'ctx;help;search' {
            break
        }
        'ctx;help;log' {
            break
        }
        'ctx;help;blame' {
            break
        }
        'ctx;help;index' {
            break
        }
        'ctx;help;session' {
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List this project''s sessions from every agent, newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a session as a conversation')
            [CompletionResult]::new('keep', 'keep', [CompletionResultType]::ParameterValue, 'Keep a redacted copy of a session, for when its agent deletes the transcript')
            [CompletionResult]::new('dismiss', 'dismiss', [CompletionResultType]::ParameterValue, 'Take a session off `ctx status` and out of the start hook, until it has new work')
            [CompletionResult]::new('adopt', 'adopt', [CompletionResultType]::ParameterValue, 'Make the sessions of a folder that this project used to have its own')
            break
        }
        'ctx;help;session;list' {
            break
        }
        'ctx;help;session;show' {
            break
        }
        'ctx;help;session;keep' {
            break
        }
        'ctx;help;session;dismiss' {
            break
        }
        'ctx;help;session;adopt' {
            break
        }
        'ctx;help;channel' {
            [CompletionResult]::new('read', 'read', [CompletionResultType]::ParameterValue, 'Print the latest messages of a chat')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Register a chat export, so that search and recall cover it')
            [CompletionResult]::new('remove', 'remove', [CompletionResultType]::ParameterValue, 'Forget a registered export; its files stay')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the registered exports, and the chats that an agent has sessions in')
            break
        }
        'ctx;help;channel;read' {
            break
        }
        'ctx;help;channel;add' {
            break
        }
        'ctx;help;channel;remove' {
            break
        }
        'ctx;help;channel;list' {
            break
        }
        'ctx;help;handover' {
            [CompletionResult]::new('write', 'write', [CompletionResultType]::ParameterValue, 'Write a handover, and fold the waiting closeouts into it')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the handovers, newest first')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a handover')
            break
        }
        'ctx;help;handover;write' {
            break
        }
        'ctx;help;handover;list' {
            break
        }
        'ctx;help;handover;show' {
            break
        }
        'ctx;help;kb-ingest' {
            [CompletionResult]::new('begin', 'begin', [CompletionResultType]::ParameterValue, 'Record that a pass has started')
            [CompletionResult]::new('closeout', 'closeout', [CompletionResultType]::ParameterValue, 'Record a finished pass in a closeout, and advance the coverage ledger')
            [CompletionResult]::new('abort', 'abort', [CompletionResultType]::ParameterValue, 'Give up a pass that has begun, so that it is no longer reported')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Show coverage, unfolded work and the hints for the next pass')
            break
        }
        'ctx;help;kb-ingest;begin' {
            break
        }
        'ctx;help;kb-ingest;closeout' {
            break
        }
        'ctx;help;kb-ingest;abort' {
            break
        }
        'ctx;help;kb-ingest;status' {
            break
        }
        'ctx;help;kb' {
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the topic pages and the sources')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a topic''s page, a source or a row of evidence')
            [CompletionResult]::new('topic', 'topic', [CompletionResultType]::ParameterValue, 'Work on topic pages')
            [CompletionResult]::new('note', 'note', [CompletionResultType]::ParameterValue, 'Park a finding for a later pass')
            [CompletionResult]::new('evidence', 'evidence', [CompletionResultType]::ParameterValue, 'Add a claim to the evidence index, and print its id')
            [CompletionResult]::new('reindex', 'reindex', [CompletionResultType]::ParameterValue, 'Refresh the list of topics in kb/index.md')
            break
        }
        'ctx;help;kb;list' {
            break
        }
        'ctx;help;kb;show' {
            break
        }
        'ctx;help;kb;topic' {
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Start a topic page, and list it in kb/index.md')
            break
        }
        'ctx;help;kb;topic;new' {
            break
        }
        'ctx;help;kb;note' {
            break
        }
        'ctx;help;kb;evidence' {
            break
        }
        'ctx;help;kb;reindex' {
            break
        }
        'ctx;help;add' {
            [CompletionResult]::new('task', 'task', [CompletionResultType]::ParameterValue, 'Add an open task to TASKS.md')
            [CompletionResult]::new('decision', 'decision', [CompletionResultType]::ParameterValue, 'Add a decision to DECISIONS.md')
            [CompletionResult]::new('learning', 'learning', [CompletionResultType]::ParameterValue, 'Add a learning to LEARNINGS.md')
            [CompletionResult]::new('convention', 'convention', [CompletionResultType]::ParameterValue, 'Add a convention to CONVENTIONS.md')
            break
        }
        'ctx;help;add;task' {
            break
        }
        'ctx;help;add;decision' {
            break
        }
        'ctx;help;add;learning' {
            break
        }
        'ctx;help;add;convention' {
            break
        }
        'ctx;help;task' {
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the open tasks, the most pressing first')
            [CompletionResult]::new('complete', 'complete', [CompletionResultType]::ParameterValue, 'Mark a task as done')
            break
        }
        'ctx;help;task;list' {
            break
        }
        'ctx;help;task;complete' {
            break
        }
        'ctx;help;state' {
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Print a change''s phase, its fields and the one thing to do next')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the active changes')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Start a change in the open phase')
            [CompletionResult]::new('set', 'set', [CompletionResultType]::ParameterValue, 'Set fields of a change; `null` clears one')
            [CompletionResult]::new('transition', 'transition', [CompletionResultType]::ParameterValue, 'Move a change on, if it has what that needs')
            [CompletionResult]::new('checkpoint', 'checkpoint', [CompletionResultType]::ParameterValue, 'Record how far a sub-agent build has got with its task')
            [CompletionResult]::new('abandon', 'abandon', [CompletionResultType]::ParameterValue, 'Give a change up, and move its files to the archive')
            break
        }
        'ctx;help;state;check' {
            break
        }
        'ctx;help;state;list' {
            break
        }
        'ctx;help;state;init' {
            break
        }
        'ctx;help;state;set' {
            break
        }
        'ctx;help;state;transition' {
            break
        }
        'ctx;help;state;checkpoint' {
            break
        }
        'ctx;help;state;abandon' {
            break
        }
        'ctx;help;resume-probe' {
            break
        }
        'ctx;help;init' {
            break
        }
        'ctx;help;doctor' {
            break
        }
        'ctx;help;hook' {
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the hook to an agent, to git or to a shell')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Remove the hook, and nothing else')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Say which hooks are installed and when each last ran')
            [CompletionResult]::new('shell', 'shell', [CompletionResultType]::ParameterValue, 'Print the script that shows unfinished work on entering a project')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Answer a host''s hook event, read as JSON from standard input')
            break
        }
        'ctx;help;hook;install' {
            break
        }
        'ctx;help;hook;uninstall' {
            break
        }
        'ctx;help;hook;status' {
            break
        }
        'ctx;help;hook;shell' {
            break
        }
        'ctx;help;hook;run' {
            break
        }
        'ctx;help;mcp' {
            [CompletionResult]::new('install', 'install', [CompletionResultType]::ParameterValue, 'Add the server to an agent''s settings')
            [CompletionResult]::new('uninstall', 'uninstall', [CompletionResultType]::ParameterValue, 'Remove the server, and nothing else')
            break
        }
        'ctx;help;mcp;install' {
            break
        }
        'ctx;help;mcp;uninstall' {
            break
        }
        'ctx;help;completions' {
            break
        }
        'ctx;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
