- &verify
  id: grade-verify
  name: grade verify
  description: Check the problems that a commit touches, with the grade that is on PATH.
  language: system
  entry: grade verify --staged
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
- <<: *verify
  id: grade-verify-build
  description: Check the problems that a commit touches, with a grade that pre-commit builds.
  language: rust
