# What Wine cannot show. build-aux/windows/try holds the logic, and the tests run that script under Wine.
name: Windows
on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 4 * * 1"
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    env:
      XDG_CACHE_HOME: /cache
    steps:
      - run: apt-get -qq update && apt-get -qq -y install ca-certificates git zstd
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /cache/opencl-setup-build
          key: libraries-${{ hashFiles('build-aux/windows/sysroot', 'build-aux/windows/libraries.txt', 'build-aux/windows/*.patch') }}
      - run: |
          for kind in windows deb portable; do build-aux/package "$kind"; done
          (cd dist && sha256sum opencl-setup* >SHA256SUMS)
          mkdir unit
          cp build-windows/x86_64/tests/test-*.exe build-windows/stage/bin/*.dll unit
      - uses: actions/upload-artifact@v4
        with: {name: dist, path: dist}
      - uses: actions/upload-artifact@v4
        with: {name: unit, path: unit}

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2022, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.system }}
    # The catalog has no CPU runtime for Arm, so that run only gathers reports.
    continue-on-error: ${{ matrix.system == 'windows-11-arm' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
      - run: UNIT_TESTS=$(cygpath -aw unit) build-aux/windows/try "$(cygpath -aw dist/*.exe)" reports
      - name: As a standard user, with the Compatibility Pack, and in the wizard
        if: always()
        shell: pwsh
        run: build-aux/windows/look.ps1 -Installer (Get-Item dist/*.exe) -Reports reports
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: "reports-${{ matrix.system }}", path: reports}

  without-visual-studio:
    needs: build
    runs-on: windows-2022
    env:
      MSYS2_ARG_CONV_EXCL: "*"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
      - run: |
          docker run --detach --name core --volume "$(cygpath -aw dist):C:/dist" \
            mcr.microsoft.com/windows/servercore:ltsc2022 ping -t localhost
          SDK_CODES=1 build-aux/windows/try "C:\\dist\\$(basename dist/*.exe)" reports docker exec core
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: reports-server-core, path: reports}

  catalog:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    needs: build
    runs-on: windows-2025
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
      - shell: pwsh
        run: build-aux/windows/try-catalog.ps1 -Installer (Get-Item dist/*.exe)

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [try, without-visual-studio]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {name: dist, path: dist}
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
