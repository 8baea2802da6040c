# With nothing staged, as in `pre-commit run --all-files`, or with no commit yet, every problem is checked.
- &verify
  id: grade-verify
  name: grade verify
  description: Check the problems that a commit touches, with the grade that is on PATH.
  language: system
  entry: >-
    sh -c 'git diff --cached --quiet HEAD -- 2>/dev/null;
    if [ $? = 1 ]; then set -- --changed HEAD "$@"; fi; exec grade verify "$@"' sh
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
- <<: *verify
  id: grade-verify-build
  description: Check the problems that a commit touches, with a grade that pre-commit builds.
  language: rust
