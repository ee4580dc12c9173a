#!/bin/sh
# Installs ctx on Linux or macOS, once its archive has matched the release's checksums. It changes no shell settings.
#
#     install.sh [RELEASE]
#
# RELEASE is the address or the folder that holds a release's files. The copy of this script in a published release
# knows its own. The program goes into CTX_INSTALL_DIR, or else ~/.local/bin.
set -eu
published=

fail() {
    echo "error: $1" >&2
    exit 1
}

target() {
    case $(uname -s) in
    Linux) system=unknown-linux-musl ;;
    Darwin) system=apple-darwin ;;
    *) fail "this script is for Linux and macOS; on Windows, use the wheel, the npm package or the zip file" ;;
    esac
    case $(uname -m) in
    x86_64 | amd64) echo "x86_64-$system" ;;
    aarch64 | arm64) echo "aarch64-$system" ;;
    *) fail "there is no package for $(uname -m); build ctx from source" ;;
    esac
}

fetch() {
    if [ -d "$release" ]; then
        cp "$release/$1" "$scratch/$1"
    elif command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --output "$scratch/$1" "$release/$1"
    else
        wget -q -O "$scratch/$1" "$release/$1"
    fi || fail "cannot get $release/$1"
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

main() {
    release=${1:-$published}
    [ -n "$release" ] || fail "give the address or the folder of a release"
    folder=${CTX_INSTALL_DIR:-$HOME/.local/bin}
    target=$(target)
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT

    if [ -e "$folder/ctx" ]; then
        "$folder/ctx" --version </dev/null 2>/dev/null | grep -q ctx-toolkit ||
            fail "$folder/ctx is another program; choose another folder with CTX_INSTALL_DIR"
    fi

    fetch checksums.txt
    line=$(grep " ctx-[0-9][^/ ]*-$target\.tar\.gz\$" "$scratch/checksums.txt") || fail "the release has no archive for $target"
    archive=${line##* }
    fetch "$archive"
    [ "$(sha256 <"$scratch/$archive")" = "${line%% *}" ] || fail "$archive does not match its checksum; nothing was installed"
    tar -xzf "$scratch/$archive" -C "$scratch"

    # A rename leaves an older ctx that is running, such as an MCP server, undisturbed.
    mkdir -p "$folder"
    cp "$scratch/${archive%.tar.gz}/ctx" "$folder/.ctx.new"
    version=$("$folder/.ctx.new" --version) || {
        rm "$folder/.ctx.new"
        fail "the program does not run on this system; nothing was installed"
    }
    mv -f "$folder/.ctx.new" "$folder/ctx"

    echo "Installed $version in $folder."
    [ "$(command -v ctx)" = "$folder/ctx" ] || echo "Put that folder first on your PATH."
    echo "\`ctx remember\` recovers a project's last session, and \`ctx setup\` makes that automatic."
}

# Nothing runs until the whole script has arrived through a pipe.
main "$@"
