name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seconds:
        description: How long each target is fuzzed
        default: "3600"

permissions:
  contents: read

jobs:
  fuzz:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        target: [ftol, trig, tick, expressions, instruction, program, sequence_file, rows_file, witness_file]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 300
    env:
      BUDGET: ${{ inputs.seconds || '3600' }}
      TARGET: ${{ matrix.target }}
      CORPUS: corpus-${{ matrix.target }}-${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache/restore@v4
        with:
          path: fuzz/corpus
          key: ${{ env.CORPUS }}-${{ github.run_id }}
          restore-keys: ${{ env.CORPUS }}-
      - run: rustup default 1.95.0
      - run: scripts/nightly "$BUDGET" "$TARGET"
      - if: always()
        run: cat nightly/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: fuzz/corpus
          key: ${{ env.CORPUS }}-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: evidence-${{ matrix.target }}-${{ matrix.runner }}
          path: nightly
