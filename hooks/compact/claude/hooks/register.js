// Installed by `ctx setup --compact`. Delete this line to keep your own changes.
// Makes ctx the compaction of Claude Code. The logic is in `ctx hook compact`.
const PROGRAM = "ctx";

async function ask($, e) {
  const last = e.messages.at(-1);
  const request = {
    session_id: await $.session.id(),
    transcript_path: (await $.session.info()).transcriptPath,
    agent_id: e.agentId,
    instructions: e.instructions,
    automatic: e.trigger === "auto",
    last: { id: last.handle, role: last.role, has_results: last.toolResults?.length > 0 },
  };
  const { stdout } = await $.process.run([PROGRAM, "hook", "compact", "claude"], { stdin: JSON.stringify(request) });
  return JSON.parse(stdout);
}

export function register(on) {
  on("session.compact", async ($, e, next) => {
    // A readback that is made early goes stale.
    if (e.trigger === "precompute") return { skip: "ctx compacts when it is needed" };
    const answer = await ask($, e).catch(() => null);
    if (!answer?.context) return next(e);
    if (answer.notice) $.ui.log(answer.notice);
    const kept = answer.keeps_last ? e.messages.slice(-1) : [];
    return { messages: [{ role: "user", text: answer.context, toolUses: [] }, ...kept] };
  });
}
