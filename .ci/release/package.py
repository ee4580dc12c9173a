#!/usr/bin/env python3
"""Makes the packages that GoReleaser has no format for, in target/packages. .goreleaser.yaml runs it.

    package.py start VERSION         the install script, the npm launcher and the notices of other crates
    package.py wrap TARGET PROGRAM   the wheel and the npm package that hold one built program

It needs npm, and `wheel` from PyPI. GITHUB_REPOSITORY, if it is set, names where the release is published.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
OUT = ROOT / "target/packages"
NOTICES = OUT / "THIRD-PARTY-NOTICES.txt"

MANIFEST = tomllib.loads((ROOT / "Cargo.toml").read_text())
NAME = MANIFEST["package"]["name"]
DESCRIPTION = MANIFEST["package"]["description"]
VERSION = MANIFEST["workspace"]["package"]["version"]
LICENSE = MANIFEST["workspace"]["package"]["license"]
REPOSITORY = os.environ.get("GITHUB_REPOSITORY") and f"https://github.com/{os.environ['GITHUB_REPOSITORY']}"


class System(NamedTuple):
    """What npm and pip call the system of a Rust target."""

    os: str
    cpu: str
    wheel_tags: list[str]

    @property
    def npm_package(self) -> str:
        return f"{NAME}-{self.os}-{self.cpu}"


SYSTEMS = {
    "x86_64-unknown-linux-musl": System("linux", "x64", ["manylinux_2_17_x86_64", "musllinux_1_1_x86_64"]),
    "aarch64-unknown-linux-musl": System("linux", "arm64", ["manylinux_2_17_aarch64", "musllinux_1_1_aarch64"]),
    "aarch64-apple-darwin": System("darwin", "arm64", ["macosx_11_0_arm64"]),
    "x86_64-apple-darwin": System("darwin", "x64", ["macosx_11_0_x86_64"]),
    "x86_64-pc-windows-gnu": System("win32", "x64", ["win_amd64"]),
}


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def notices() -> str:
    """The licence texts of the crates in the program, each given once, with the crates that have it."""
    targets = [f"--target={target}" for target in SYSTEMS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates_of_text: dict[str, list[str]] = {}
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        if not crate["source"] or (crate["name"], f"v{crate['version']}") not in linked:
            continue
        files = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
        files = [it for it in files if it.is_file() and it.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))]
        texts = [file.read_text(errors="replace").strip() for file in files]
        label = f"{crate['name']} {crate['version']} ({crate['license']}), source: {crate['repository']}"
        for text in dict.fromkeys(texts or ["These crates name their licence, and hold no text of it."]):
            crates_of_text.setdefault(text, []).append(label)
    sections = ("\n".join([*crates, "", text]) for text, crates in crates_of_text.items())
    return f"\n\n{'=' * 80}\n".join(["ctx includes these crates, unchanged.", *sections]) + "\n"


def pack_for_npm(name: str, files: list[Path], **fields: object) -> None:
    manifest = {"name": name, "version": VERSION, "description": DESCRIPTION, "license": LICENSE, **fields}
    if REPOSITORY:
        manifest["repository"] = {"type": "git", "url": f"git+{REPOSITORY}.git"}
    with tempfile.TemporaryDirectory() as stage:
        for file in [*files, ROOT / "LICENSE"]:
            shutil.copy(file, stage)
        Path(stage, "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        subprocess.run(["npm", "pack", "--silent", "--pack-destination", OUT], cwd=stage, check=True)


def pack_wheel(program: Path, tags: list[str]) -> None:
    stem = f"{NAME.replace('-', '_')}-{VERSION}"
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {NAME}",
        f"Version: {VERSION}",
        f"Summary: {DESCRIPTION}",
        f"License-Expression: {LICENSE}",
        "License-File: LICENSE",
        f"License-File: {NOTICES.name}",
        *([f"Project-URL: Repository, {REPOSITORY}"] if REPOSITORY else []),
        "Description-Content-Type: text/markdown",
        "",
        (ROOT / "README.md").read_text(),
    ]
    wheel = ["Wheel-Version: 1.0", "Generator: package.py", "Root-Is-Purelib: false"]
    wheel += [f"Tag: py3-none-{tag}" for tag in tags]
    with tempfile.TemporaryDirectory() as stage:
        scripts = Path(stage, f"{stem}.data/scripts")
        about = Path(stage, f"{stem}.dist-info")
        scripts.mkdir(parents=True)
        (about / "licenses").mkdir(parents=True)
        shutil.copy(program, scripts)
        shutil.copy(ROOT / "LICENSE", about / "licenses")
        shutil.copy(NOTICES, about / "licenses")
        (about / "METADATA").write_text("\n".join(metadata))
        (about / "WHEEL").write_text("\n".join(wheel) + "\n")
        subprocess.run([sys.executable, "-m", "wheel", "pack", stage, "--dest-dir", OUT], check=True)


def start(version: str) -> None:
    if version != VERSION:
        sys.exit(f"error: the release is {version}, but Cargo.toml has {VERSION}")
    if not version.replace(".", "").isdigit():
        sys.exit(f"error: PyPI and npm spell {version} differently; a release's version has only numbers")
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    NOTICES.write_text(notices())
    script = (HERE / "install.sh").read_text()
    if REPOSITORY:
        script = script.replace("published=\n", f"published={REPOSITORY}/releases/download/v{VERSION}\n")
    (OUT / "install.sh").write_text(script)
    programs = {system.npm_package: VERSION for system in SYSTEMS.values()}
    pack_for_npm(NAME, [HERE / "ctx.js", ROOT / "README.md"], bin={"ctx": "ctx.js"}, optionalDependencies=programs)


def wrap(target: str, program: Path) -> None:
    system = SYSTEMS[target]
    pack_wheel(program, system.wheel_tags)
    pack_for_npm(system.npm_package, [program, NOTICES], os=[system.os], cpu=[system.cpu], preferUnplugged=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["start", version]:
            start(version)
        case ["wrap", target, program]:
            wrap(target, Path(program))
        case _:
            sys.exit(__doc__)
