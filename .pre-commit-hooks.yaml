- id: ctx-doctor
  name: ctx doctor
  description: Checks the files of .context/ for secrets, conflict markers and edited records.
  entry: ctx doctor --files
  language: rust
  files: (^|/)\.context/
  require_serial: true
