// Installed by `ctx hook install`. Delete this line to keep your own changes.
// An OpenClaw plugin that gives a chat its context back. The logic is in `ctx hook run`, which reads compactions,
// resets and posts from the transcripts.
import { execFile } from "node:child_process";

const PROGRAM = "ctx";

// Resolves to the text to inject, or to "" whatever goes wrong.
function ask(payload) {
  return new Promise((resolve) => {
    const child = execFile(PROGRAM, ["hook", "run", "openclaw"], { timeout: 5000 }, (error, stdout) => {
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

// Cron jobs, heartbeats and other sessions' announcements have lost nothing.
function isFromPerson(context) {
  return (context?.trigger ?? "user") === "user" && (context?.inputProvenance?.kind ?? "external_user") === "external_user";
}

export default {
  id: "ctx",
  name: "ctx",
  register(api) {
    // The gateway asks again for each retry and stores no answer, while `ctx` says a thing only once.
    const lastRuns = new Map();

    api.on("before_prompt_build", async (event, context) => {
      if (!isFromPerson(context)) return undefined;
      const id = context?.runId ?? event?.currentUserMessageId;
      let run = lastRuns.get(context?.sessionKey);
      if (id === undefined || run?.id !== id) {
        const answer = ask({
          hook_event_name: "UserPromptSubmit",
          prompt: event?.currentUserMessage ?? event?.prompt,
          session_id: context?.sessionId,
          session_key: context?.sessionKey,
          sender_id: context?.senderId?.toString(),
          cwd: context?.workspaceDir,
        });
        run = { id, answer };
        lastRuns.set(context?.sessionKey, run);
      }
      const text = await run.answer;
      return text ? { prependContext: text } : undefined;
    });
  },
};
