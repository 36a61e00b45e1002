- id: chaincheck
  name: chaincheck
  description: Prove or refute the claims of each changed spec.
  entry: chaincheck --quiet
  language: rust
  files: \.chain$
  # One call sees every file, so it can refuse two specs that would share an output.
  require_serial: true

- id: chaincheck-snapshots
  name: chaincheck snapshots
  description: Fail when a saved proof is stale. `args` gives the specs, --format and --out.
  entry: chaincheck --diff
  language: rust
  pass_filenames: false
  always_run: true

- id: chaincheck-fmt
  name: chaincheck fmt
  description: Tidy each changed spec.
  entry: chaincheck fmt
  language: rust
  files: \.chain$
