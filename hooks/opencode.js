// Installed by `ctx hook install`. Delete this line to keep your own changes.
// An opencode plugin that gives a session its context back. The logic is in `ctx hook run`.
import { execFile } from "node:child_process";

const PROGRAM = "ctx";

// Resolves to the text to inject, or to "" whatever goes wrong.
function ask(payload, show) {
  return new Promise((resolve) => {
    const child = execFile(PROGRAM, ["hook", "run", "opencode"], { timeout: 5000 }, (error, stdout) => {
      try {
        const reply = JSON.parse(stdout);
        resolve(error ? "" : reply.hookSpecificOutput.additionalContext);
        if (reply.systemMessage) show?.(reply.systemMessage)?.catch?.(() => {});
      } catch {
        resolve("");
      }
    });
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(payload));
  }).catch(() => "");
}

// The host builds the system prompt anew for each request, so what a session was told is kept and sent every time.
function sessionsIn(directory, show) {
  const told = new Map();
  const subagents = new Set();

  function tell(id, fields, { replace = false } = {}) {
    if (!id || subagents.has(id)) return;
    const earlier = told.get(id) ?? Promise.resolve([]);
    const next = earlier.then(async (texts) => {
      const text = await ask({ session_id: id, cwd: directory, ...fields }, show);
      return [...(replace ? [] : texts), text].filter(Boolean).slice(-3);
    });
    told.set(id, next);
  }

  return {
    created(id, parent) {
      if (parent) subagents.add(id);
      else if (!told.has(id)) tell(id, { hook_event_name: "SessionStart", source: "startup" });
    },
    compacted: (id) => tell(id, { hook_event_name: "SessionStart", source: "compact" }, { replace: true }),
    deleted: (id) => told.delete(id),
    prompted(id, prompt) {
      if (!told.has(id)) tell(id, { hook_event_name: "SessionStart", source: "resume" });
      tell(id, { hook_event_name: "UserPromptSubmit", prompt });
    },
    texts: async (id) => (await told.get(id)) ?? [],
  };
}

// opencode 1 and Kilo.
async function server({ directory, client } = {}) {
  const sessions = sessionsIn(directory, (message) => client?.tui?.showToast({ body: { message, variant: "info" } }));
  return {
    event: async ({ event }) => {
      const id = event.properties?.sessionID ?? event.properties?.info?.id;
      if (event.type === "session.created") sessions.created(id, event.properties?.info?.parentID);
      if (event.type === "session.compacted") sessions.compacted(id);
      if (event.type === "session.deleted") sessions.deleted(id);
    },
    "chat.message": async ({ sessionID }, output) => {
      const typed = (output?.parts ?? []).filter((part) => part.type === "text" && !part.synthetic);
      sessions.prompted(sessionID, typed.map((part) => part.text).join("\n"));
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      output.system.push(...(await sessions.texts(sessionID)));
    },
  };
}

// opencode 2.
async function setup(host) {
  const sessions = sessionsIn(host.location?.directory);
  await host.session.hook("prompt", (input) => sessions.prompted(input.sessionID, input.prompt?.text ?? ""));
  await host.session.hook("context", async (input) => {
    for (const text of await sessions.texts(input.sessionID)) input.system.push({ type: "text", text });
  });

  const stop = new AbortController();
  async function follow() {
    for await (const { type, data } of host.event.subscribe({ signal: stop.signal })) {
      if (type === "session.created") sessions.created(data.sessionID, data.parentID);
      if (type === "session.compaction.ended") sessions.compacted(data.sessionID);
      if (type === "session.deleted") sessions.deleted(data.sessionID);
    }
  }
  follow().catch(() => {});
  return () => stop.abort();
}

// Releases of opencode 1 that know no default export load this name.
export const Ctx = server;
export default { id: "ctx", server, setup };
