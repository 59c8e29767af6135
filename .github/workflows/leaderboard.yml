name: Leaderboard

on: pull_request

permissions:
  contents: read

concurrency:
  group: leaderboard-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  # Base and head share a runner, so that a change in a figure comes from the code and not from the processor.
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    outputs:
      written: ${{ steps.compare.outputs.written }}
    env:
      HARNESS_DATA: ${{ github.workspace }}/data
      HARNESS_CACHE: ${{ github.workspace }}/store
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false
      # The pull request as it would be merged.
      - uses: actions/checkout@v5
        with:
          path: head
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: head/pyproject.toml
      - name: Keep the data and the stored results
        uses: actions/cache@v4
        with:
          path: |
            data
            store
          key: harness-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
          restore-keys: harness-${{ runner.os }}-${{ runner.arch }}-
      - name: Run both and compare
        id: compare
        run: bash head/.github/scripts/compare.sh base head reports
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.compare.outputs.written }}
        with:
          name: leaderboards
          path: reports

  # A job of its own keeps the token that can write away from the plugins and their dependencies.
  # A fork's token and Dependabot's cannot write; their diff is in the job summary.
  comment:
    needs: compare
    if: >-
      !cancelled() && needs.compare.outputs.written
      && github.event.pull_request.head.repo.full_name == github.repository
      && github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          sparse-checkout: .github
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: leaderboards
          path: reports
      - name: Post the diff, or update it
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: bash .github/scripts/comment.sh "$PULL_REQUEST" reports/comment.md
