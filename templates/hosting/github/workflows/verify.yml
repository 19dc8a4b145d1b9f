# Judges each pull request, and replays the whole archive every week. Publish verifies what reaches main.
name: Verify

on:
  pull_request:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: verify-${{ github.ref }}
  cancel-in-progress: true

jobs:
  submission:
    name: Submission
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    env:
      PYTHONSAFEPATH: "1"
    # All that runs comes from base/. submission/ is only read, and is never a step's current folder.
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          ref: ${{ github.base_ref }}
          path: base
          persist-credentials: false
      - uses: ./base/.github/actions/setup
        with:
          ladder: base
          cache: true
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          path: submission
          fetch-depth: 0
          persist-credentials: false
      - name: Judge
        env:
          LADDER_CACHE: ${{ runner.temp }}/cache/ladder
        # HEAD is GitHub's trial merge, so its first parent is the base.
        run: |
          ladder --root submission ci data
          ladder --root submission verify --base HEAD^1

  archive:
    name: Archive
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 340
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Replay every record, with nothing cached
        run: |
          ladder ci data
          ladder verify
