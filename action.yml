name: grade verify
description: Check that a repository's reference solutions pass, its wrong solutions fail and its tests are sound.
inputs:
  problems:
    description: Problems, or folders of problems, one on each line. By default, all under problems/.
    default: ""
  changed:
    description: A commit. Only the problems that have changed since then are checked.
    default: ""
  args:
    description: More flags for `grade verify`, with spaces between them, such as `--strict --junit verify.xml`.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/cache/restore@v4
      id: restore
      with:
        path: ${{ runner.temp }}/grade/kept
        key: grade-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: grade-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}-
    - name: Install grade
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/.github/action/install"'
    - name: Verify the problems
      shell: bash
      env:
        PROBLEMS: ${{ inputs.problems }}
        CHANGED: ${{ inputs.changed }}
        ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/.github/action/verify"'
    # The cache is saved after a failure too, so that the run with the fix is quick.
    - uses: actions/cache/save@v4
      if: ${{ !cancelled() }}
      with:
        path: ${{ runner.temp }}/grade/kept
        key: ${{ steps.restore.outputs.cache-primary-key }}
