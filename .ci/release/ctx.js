#!/usr/bin/env node
// Starts the program from the package that npm picked for this system.
"use strict";
const { spawn } = require("node:child_process");
const { isatty } = require("node:tty");

const system = `${process.platform}-${process.arch}`;
const file = process.platform === "win32" ? "ctx.exe" : "ctx";

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

let program;
try {
  program = require.resolve(`ctx-toolkit-${system}/${file}`);
} catch {
  fail(
    `the package ctx-toolkit-${system} is not installed. Install ctx-toolkit again without --omit=optional, ` +
      "or build it from source if there is no package for this system.",
  );
}

// A terminal sends Ctrl-C to both processes, so there it is left to the program. Other signals are passed on.
process.on("SIGINT", () => isatty(0) || child.kill("SIGINT"));
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
child.on("exit", (code, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = code ?? 1;
});
