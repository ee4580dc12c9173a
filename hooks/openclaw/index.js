// Installed by `ctx hook install`. Delete this line to keep your own changes.
// An OpenClaw plugin that gives a chat its context back. The logic is in `ctx hook run`, which reads compactions,
// resets and posts from the transcripts, so nothing has to be remembered here.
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

export default {
  id: "ctx",
  name: "ctx",
  register(api) {
    api.on("before_prompt_build", async (event, context) => {
      // Cron jobs and heartbeats have lost nothing.
      if (context?.trigger && context.trigger !== "user") return undefined;
      const text = await ask({
        hook_event_name: "UserPromptSubmit",
        prompt: event?.prompt,
        session_id: context?.sessionId,
        session_key: context?.sessionKey,
        sender_id: context?.senderId?.toString(),
        cwd: context?.workspaceDir,
      });
      return text ? { prependContext: text } : undefined;
    });
  },
};
