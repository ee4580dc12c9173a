- id: ctx-doctor
  name: ctx doctor
  description: Checks the staged files of .context/ for secrets and edited records.
  entry: ctx doctor --staged
  language: rust
  files: (^|/)\.context/
  pass_filenames: false
  stages: [pre-commit]
