name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: pypa/cibuildwheel@v4.4.0
        env:
          CIBW_BUILD: cp314-* cp315-*
          CIBW_SKIP: "*-musllinux_*"
          CIBW_ARCHS: auto64
          CIBW_TEST_COMMAND: surgsdk demo
          MACOSX_DEPLOYMENT_TARGET: "11.0"
      - uses: actions/upload-artifact@v7
        with:
          name: release-wheels-${{ matrix.os }}
          path: wheelhouse/*.whl

  sdk:
    strategy:
      fail-fast: false
      matrix:
        # An old Ubuntu in a container, since a library needs at least the C library that it was built against.
        include:
          - { platform: linux-x64, os: ubuntu-24.04, image: "ubuntu:22.04", preset: native, cc: gcc-12, cxx: g++-12 }
          - { platform: linux-arm64, os: ubuntu-24.04-arm, image: "ubuntu:22.04", preset: native, cc: gcc-12, cxx: g++-12 }
          - { platform: windows-x64, os: windows-2022, preset: native, cc: cl, cxx: cl }
          - { platform: macos-arm64, os: macos-15, preset: native }
          - { platform: android-arm64, os: ubuntu-24.04, preset: android-arm64 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.image }}
    env:
      SDK: ${{ matrix.platform }} # not PLATFORM, which MSVC's vcvarsall overwrites
      PRESET: ${{ matrix.preset }}
      CC: ${{ matrix.cc }}
      CXX: ${{ matrix.cxx }}
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - name: Install the compiler
        if: matrix.image
        run: apt-get update && apt-get install --yes --no-install-recommends cmake g++-12 ninja-build
      - uses: actions/checkout@v7
      - name: Use MSVC
        if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - name: Build the static library for Debug projects
        if: runner.os == 'Windows'
        run: |
          cmake --preset "$PRESET" -B build/debug -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="-O2 -Z7"
          cmake --build build/debug
          cmake --install build/debug --prefix "$PWD/$SDK"
      - name: Build
        run: |
          cmake --preset "$PRESET"
          cmake --build "build/$PRESET"
          cmake --install "build/$PRESET" --strip --prefix "$PWD/$SDK"
          tar -czf "surgsdk-$SDK.tar.gz" "$SDK"
      - name: Run the model's self-test through the installed SDK
        if: matrix.preset == 'native'
        run: |
          for type in Release Debug; do
            cmake -S tests/platforms/consumer -B "build/consumer-$type" -G Ninja -DCMAKE_BUILD_TYPE="$type" \
              -DCMAKE_PREFIX_PATH="$PWD/$SDK"
            cmake --build "build/consumer-$type"
            for kind in shared static; do
              PATH="$PWD/$SDK/bin:$PATH" "build/consumer-$type/replay_$kind" surgsdk/models/cut.surgmodel 0
            done
          done
      - uses: actions/upload-artifact@v7
        with:
          name: release-sdk-${{ matrix.platform }}
          path: surgsdk-*.tar.gz

  unity:
    needs: sdk
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/download-artifact@v8
        with:
          pattern: release-sdk-*
          path: sdks
          merge-multiple: true
      - run: |
          for archive in sdks/*.tar.gz; do tar -xzf "$archive" -C sdks; done
          python3 bindings/pack_unity.py --prebuilt sdks
      - uses: actions/upload-artifact@v7
        with:
          name: release-unity
          path: dist/*.tgz

  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: make web
      - uses: actions/upload-artifact@v7
        with:
          name: release-web
          path: dist/*.tgz

  draft:
    if: github.ref_type == 'tag'
    needs: [wheels, sdk, unity, web]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: release-*
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
