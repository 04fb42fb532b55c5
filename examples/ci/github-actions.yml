# Save as .github/workflows/acceptance.yml. requirements.txt must name mud-harness.
name: Acceptance tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false # The report needs every shard.
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      # Build your server here.
      - run: mud-harness run --jobs auto --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - if: ${{ !cancelled() }}
        run: mkdir -p shards && cp -RL .harness/runs/latest shards/${{ matrix.shard }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: mud-harness merge shards
      - if: ${{ !cancelled() }}
        run: cp -RL .harness/runs/latest report
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
          overwrite: true
