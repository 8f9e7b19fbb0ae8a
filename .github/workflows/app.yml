name: Build the app
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-26, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: sh packaging/system-packages.sh app
      - run: pip install torch --index-url https://download.pytorch.org/whl/cpu
      - run: pip install ".[bundle]"
      - run: pyinstaller --noconfirm packaging/nlg-trainer.spec
      # An artifact loses permissions and links; an archive keeps them.
      - run: tar -czf "nlg-trainer-${{ runner.os }}.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: nlg-trainer-${{ runner.os }}
          path: nlg-trainer-*.tar.gz
