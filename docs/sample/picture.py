#!/usr/bin/env python3
# /// script
# dependencies = ["rich==15.0.0"]
# ///
"""Draws the README's picture, remember.svg, from what demo.sh prints on a terminal.

Run it with `uv run docs/sample/picture.py`, or with a Python that has rich. As in demo.sh, CTX may name the program.
"""

import contextlib
import io
import os
import pty
import subprocess
import termios
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

SAMPLE = Path(__file__).resolve().parent
ROWS = 50
COLUMNS = 112

THEME = TerminalTheme(
    background=(24, 27, 33),
    foreground=(224, 228, 234),
    normal=[
        (24, 27, 33),
        (255, 123, 114),
        (126, 231, 135),
        (227, 179, 65),
        (121, 192, 255),
        (210, 168, 255),
        (86, 212, 221),
        (224, 228, 234),
    ],
)

# Rich's own template fetches a font and names its home page. This one uses the reader's fonts.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" role="img">
<title>ctx remember recovers a session that was killed during a test run</title>
<style>
.{unique_id}-matrix {{
    font-family: Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace;
    font-size: {char_height}px;
}}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""


def run_demo() -> str:
    """Runs the demo on a pseudo-terminal, so that ctx colours and wraps its output as it does for a person."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (ROWS, COLUMNS))
    environment = {**os.environ, "TERM": "xterm-256color"}
    demo = subprocess.Popen([SAMPLE / "demo.sh"], stdin=terminal, stdout=terminal, env=environment)
    os.close(terminal)
    printed = b""
    # Linux reports the end of a terminal's output as an error.
    with contextlib.suppress(OSError):
        while chunk := os.read(screen, 4096):
            printed += chunk
    if demo.wait() != 0:
        raise SystemExit("demo.sh failed, so the picture is left as it was")
    return printed.decode().replace("\r\n", "\n").rstrip()


def main() -> None:
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text.assemble(("$ ", "green"), ("ctx remember", "bold")))
    console.print(Text.from_ansi(run_demo()))
    picture = console.export_svg(title="", theme=THEME, code_format=TEMPLATE, unique_id="ctx")
    lines = (line.strip() for line in picture.splitlines())
    (SAMPLE / "remember.svg").write_text("".join(f"{line}\n" for line in lines if line), encoding="utf-8")


if __name__ == "__main__":
    main()
