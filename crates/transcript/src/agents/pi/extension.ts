// Installed by `ctx hook install`. Delete this line to keep your own changes.
// A pi extension that gives a session its context back. The logic is in `ctx hook run`.
import { execFile } from "node:child_process";

const PROGRAM = "ctx";

// Resolves to the text to inject, or to "" whatever goes wrong.
function ask(session, fields) {
  return new Promise((resolve) => {
    const child = execFile(PROGRAM, ["hook", "run", "pi"], { timeout: 5000 }, (error, stdout) => {
      try {
        resolve(error ? "" : JSON.parse(stdout).hookSpecificOutput.additionalContext);
      } catch {
        resolve("");
      }
    });
    child.stdin?.on("error", () => {});
    child.stdin?.end(
      JSON.stringify({
        session_id: session.sessionManager.getSessionId(),
        transcript_path: session.sessionManager.getSessionFile(),
        cwd: session.cwd,
        ...fields,
      }),
    );
  }).catch(() => "");
}

const SOURCES = { new: "clear", resume: "resume", fork: "fork", reload: "resume" };

export default function (pi) {
  // pi takes a message only when a turn starts, so what was said before that waits here.
  let waiting = "";

  pi.on("session_start", async (event, session) => {
    const hasMessages = session.sessionManager.getEntries().some((entry) => entry.type === "message");
    const source = SOURCES[event.reason] ?? (hasMessages ? "resume" : "startup");
    waiting = await ask(session, { hook_event_name: "SessionStart", source });
  });

  pi.on("session_compact", async (_event, session) => {
    waiting = await ask(session, { hook_event_name: "SessionStart", source: "compact" });
  });

  pi.on("before_agent_start", async (event, session) => {
    const answer = await ask(session, { hook_event_name: "UserPromptSubmit", prompt: event.prompt });
    const content = [waiting, answer].filter(Boolean).join("\n");
    waiting = "";
    if (content) return { message: { customType: "ctx", content, display: false } };
  });
}
