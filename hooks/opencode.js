// Installed by `ctx hook install`. Delete this line to keep your own changes.
// An opencode plugin that gives a session its context back. The logic is in `ctx hook run`.
import { execFile } from "node:child_process";

const PROGRAM = "ctx";

// Resolves to the text to inject, or to "" whatever goes wrong.
function ask(payload) {
  return new Promise((resolve) => {
    const child = execFile(PROGRAM, ["hook", "run", "opencode"], { timeout: 5000 }, (error, stdout) => {
      try {
        resolve(error ? "" : JSON.parse(stdout).hookSpecificOutput.additionalContext);
      } catch {
        resolve("");
      }
    });
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(payload));
  }).catch(() => "");
}

export const Ctx = async ({ directory } = {}) => {
  // opencode builds the system prompt anew for each request, so what a session was told is kept and sent every time.
  const told = new Map();
  const subagents = new Set();

  function tell(id, fields, { replace = false } = {}) {
    if (!id || subagents.has(id)) return;
    const earlier = told.get(id) ?? Promise.resolve([]);
    const next = earlier.then(async (texts) => {
      const text = await ask({ session_id: id, cwd: directory, ...fields });
      return [...(replace ? [] : texts), text].filter(Boolean).slice(-3);
    });
    told.set(id, next);
  }

  return {
    event: async ({ event }) => {
      const id = event.properties?.sessionID ?? event.properties?.info?.id;
      if (event.type === "session.created" && event.properties?.info?.parentID) {
        subagents.add(id);
      } else if (event.type === "session.created") {
        tell(id, { hook_event_name: "SessionStart", source: "startup" });
      } else if (event.type === "session.compacted") {
        tell(id, { hook_event_name: "SessionStart", source: "compact" }, { replace: true });
      } else if (event.type === "session.deleted") {
        told.delete(id);
      }
    },
    "chat.message": async ({ sessionID }, output) => {
      if (!told.has(sessionID)) tell(sessionID, { hook_event_name: "SessionStart", source: "resume" });
      const typed = (output?.parts ?? []).filter((part) => part.type === "text" && !part.synthetic);
      tell(sessionID, { hook_event_name: "UserPromptSubmit", prompt: typed.map((part) => part.text).join("\n") });
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      output.system.push(...((await told.get(sessionID)) ?? []));
    },
  };
};
