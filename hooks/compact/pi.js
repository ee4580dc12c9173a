// Installed by `ctx setup --compact`. Delete this line to keep your own changes.
// Makes ctx the compaction of pi. The logic is in `ctx hook compact`.
import { execFileSync } from "node:child_process";

const PROGRAM = "ctx";

export default function (pi) {
  pi.on("session_before_compact", ({ preparation, branchEntries, customInstructions }, host) => {
    const request = {
      session_id: host.sessionManager.getSessionId(),
      transcript_path: host.sessionManager.getSessionFile(),
      instructions: customInstructions,
      last: { id: branchEntries.at(-1)?.id },
    };
    try {
      const options = { input: JSON.stringify(request), cwd: host.cwd, timeout: 30_000, stdio: "pipe" };
      const { context, notice } = JSON.parse(execFileSync(PROGRAM, ["hook", "compact", "pi"], options));
      if (!context) return;
      if (notice) host.ui.notify(notice, "info");
      const { firstKeptEntryId, tokensBefore } = preparation;
      return { compaction: { summary: context, firstKeptEntryId, tokensBefore } };
    } catch {
      // pi makes its own summary.
    }
  });
}
