//! The JavaScript plugins as they are installed, under Node, driven with their hosts' events.

use crate::support::openclaw::chats;
use crate::support::{Claude, Sandbox, assert_has, has_program};

fn node(sandbox: &Sandbox, plugin: &str, script: &str) -> String {
    sandbox.write("~/plugin.mjs", sandbox.read(plugin));
    sandbox
        .run(
            "node",
            &[sandbox.write("~/host.mjs", script).to_str().unwrap()],
            "",
        )
        .ok()
}

#[test]
fn opencode_is_told_on_every_request_but_its_sub_agents_are_not() {
    if !has_program("node") {
        return;
    }
    let sandbox = Sandbox::new();
    Claude::new("aaaa1111", "09:00")
        .user("Price the fares.")
        .save(&sandbox);
    sandbox.line("hook install opencode").ok();
    let host = r#"
        import { Ctx } from "./plugin.mjs";
        const hooks = await Ctx({ directory: process.cwd() });
        for (const [sessionID, parentID] of [["ses_1"], ["ses_2", "ses_1"]]) {
            await hooks.event({ event: { type: "session.created", properties: { sessionID, info: { parentID } } } });
            await hooks["chat.message"]({ sessionID }, { parts: [{ type: "text", text: "Add refunds." }] });
            for (const request of [1, 2]) {
                const output = { system: [] };
                await hooks["experimental.chat.system.transform"]({ sessionID }, output);
                console.log(output.system.length, output.system.join().includes("Price the fares."));
            }
        }"#;
    assert_eq!(
        node(&sandbox, ".opencode/plugins/ctx.js", host),
        "1 true\n1 true\n0 false\n0 false\n"
    );
}

#[test]
fn openclaw_gets_a_post_on_each_attempt_of_a_persons_request_and_on_no_other_run() {
    if !has_program("node") {
        return;
    }
    let sandbox = chats();
    sandbox.line("hook install openclaw").ok();
    let host = r#"
        import plugin from "./plugin.mjs";
        let handler;
        plugin.register({ on: (name, given) => { if (name === "before_prompt_build") handler = given; } });
        const announcement = { inputProvenance: { kind: "inter_session" } }, attempt = { runId: "1" };
        for (const run of [{ trigger: "cron" }, announcement, attempt, attempt, { runId: "2" }]) {
            const reply = await handler({ prompt: "ok, renew it" }, { sessionKey: "agent:main:slack:channel:c0dev", ...run });
            console.log(reply?.prependContext.includes("mooring permit") ?? false);
        }"#;
    assert_has(
        &node(&sandbox, "~/.openclaw/ctx-plugin/index.js", host),
        &["false\nfalse\ntrue\ntrue\n"],
    );
}
