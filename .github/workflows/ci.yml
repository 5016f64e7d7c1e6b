name: CI
on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"  # weekly, to catch new releases of the dependencies
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # a test runs the released lessons, which it reads from the history
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: .ci/run
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu  # PyTorch without CUDA
