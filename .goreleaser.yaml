# Builds every package of a release on one Linux machine. docs/install.md says how to run it.
version: 2
project_name: ctx
dist: target/dist

before:
  hooks:
    - python3 .ci/release/package.py start {{ .Version }}

builds:
  - builder: rust
    binary: ctx
    targets:
      # Linked with musl, the program needs no C library.
      - x86_64-unknown-linux-musl
      - aarch64-unknown-linux-musl
      - aarch64-apple-darwin
      - x86_64-apple-darwin
      - x86_64-pc-windows-gnu
    flags: [--release, --locked, --package=ctx-toolkit]
    env: [CARGO_PROFILE_RELEASE_STRIP=true, MACOSX_DEPLOYMENT_TARGET=11.0]
    hooks:
      post: python3 .ci/release/package.py wrap {{ .Target }} {{ .Path }}

archives:
  # install.sh and the binstall metadata in Cargo.toml rely on this name and folder.
  - id: program
    name_template: ctx-{{ .Version }}-{{ .Target }}
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - completions/*
      - man/*
      - { src: target/packages/THIRD-PARTY-NOTICES.txt, strip_parent: true }
    format_overrides:
      - goos: windows
        formats: [zip]
  # Gemini CLI installs the file of a release whose name starts with its system's.
  - &extension
    id: gemini-linux
    name_template: linux.gemini-extension
    meta: true
    files:
      - { src: hooks/gemini, dst: . }
      - { src: hooks/skills, dst: skills }
      - { src: hooks/needs-ctx.sh, strip_parent: true }
      - LICENSE
  - { <<: *extension, id: gemini-darwin, name_template: darwin.gemini-extension }
  - { <<: *extension, id: gemini-win32, name_template: win32.gemini-extension }

checksum:
  name_template: checksums.txt
  extra_files: &packages
    - glob: target/packages/*

changelog:
  disable: true

release:
  # The workflow publishes it once the packages have been tried.
  draft: true
  header: The changes and the steps for upgrading are in CHANGELOG.md.
  extra_files: *packages
