"""Builds the native plugins, and packs them with bindings/unity into a .tgz that Unity installs."""

import argparse
import json
import os
import platform
import shutil
import struct
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "bindings/unity"
ANDROID_PAGE = 16384


class Plugin(NamedTuple):
    folder: str  # under Plugins/
    library: str  # within an installed SDK
    tools: tuple[str, ...]  # that cross-compile it
    required: bool


PLUGINS = {
    "windows-x64": Plugin("Windows", "bin/surgsdk.dll", ("x86_64-w64-mingw32-g++-posix",), required=True),
    "linux-x64": Plugin("Linux", "lib/libsurgsdk.so", ("x86_64-linux-gnu-g++",), required=True),
    "macos-arm64": Plugin("macOS", "lib/libsurgsdk.dylib", ("python-zig",), required=False),
    "android-arm64": Plugin(
        "Android", "lib/libsurgsdk.so", ("clang++-19", "ld.lld-19", "aarch64-linux-gnu-g++"), required=True
    ),
}
HOST = {
    ("win32", "AMD64"): "windows-x64",
    ("linux", "x86_64"): "linux-x64",
    ("linux", "aarch64"): "linux-arm64",
    ("darwin", "arm64"): "macos-arm64",
}.get((sys.platform, platform.machine()))

# Files that the repository keeps elsewhere, by their place in the package.
BORROWED = {
    "LICENSE.md": "LICENSE",
    "Samples~/Scalpel/Resources/SimulatedIncision.surgmodel": "surgsdk/models/incision.surgmodel",
    **{f"Documentation~/{page}.md": f"docs/{page}.md" for page in ("unity", "platforms", "engines")},
}


def has_ndk() -> bool:
    return bool(os.environ.get("ANDROID_NDK_ROOT"))


def preset_of(target: str) -> str:
    if target == "android-arm64" and not has_ndk():
        return "android-clang"
    return "native" if target == HOST else target


def build_sdk(target: str) -> Path:
    """Builds one platform's C SDK, incrementally, and returns the folder it is installed in."""
    build = ROOT / "build" / preset_of(target)
    steps: list[list[str | Path]] = [
        ["--preset", preset_of(target)],
        ["--build", build, "--target", "surgsdk", "surgsdk_static"],
        ["--install", build, "--strip", "--prefix", build / "sdk"],
    ]
    for step in steps:
        subprocess.run(["cmake", *step], cwd=ROOT, check=True)
    return build / "sdk"


def can_build(target: str) -> bool:
    return preset_of(target) in ("native", "android-arm64") or all(map(shutil.which, PLUGINS[target].tools))


def find_libraries(prebuilt: Path | None, optional: list[str]) -> dict[str, Path]:
    libraries = {}
    for target, plugin in PLUGINS.items():
        if prebuilt and (prebuilt / target).is_dir():
            libraries[target] = prebuilt / target / plugin.library
        elif not prebuilt and can_build(target):
            libraries[target] = build_sdk(target) / plugin.library
        elif plugin.required and target not in optional:
            needed = prebuilt / target if prebuilt else ", ".join(plugin.tools)
            needed = (
                f"ANDROID_NDK_ROOT, or {needed}" if target == "android-arm64" and not prebuilt else needed
            )
            sys.exit(f"The {plugin.folder} plugin needs {needed}. To do without it, add --optional {target}.")
        else:
            print(f"The package has no {plugin.folder} plugin. docs/unity.md says how to build it.")
    return libraries


def page_alignment(library: Path) -> int:
    """The smallest alignment among a 64-bit ELF file's loaded segments."""
    data = library.read_bytes()
    (start,) = struct.unpack_from("<Q", data, 32)
    size, count = struct.unpack_from("<HH", data, 54)
    segments = [struct.unpack_from("<I44xQ", data, start + index * size) for index in range(count)]
    return int(min(alignment for kind, alignment in segments if kind == 1))


def pack(libraries: dict[str, Path], output: Path) -> Path:
    android = libraries.get("android-arm64")
    if android and page_alignment(android) < ANDROID_PAGE:
        sys.exit(f"{android} is not aligned to 16 KB pages. Build it with the android-arm64 preset.")
    manifest = json.loads((PACKAGE / "package.json").read_text())
    archive = output / f"{manifest['name']}-{manifest['version']}.tgz"
    with tempfile.TemporaryDirectory() as temporary:
        package = Path(shutil.copytree(PACKAGE, Path(temporary, "package")))
        for place, source in BORROWED.items():
            (package / place).parent.mkdir(exist_ok=True)
            shutil.copyfile(ROOT / source, package / place)
        for target, plugin in PLUGINS.items():
            folder = package / "Plugins" / plugin.folder
            if target in libraries:
                shutil.copy(libraries[target], folder)
            else:  # Unity warns of a .meta file whose asset is missing.
                shutil.rmtree(folder)
                folder.with_suffix(".meta").unlink()
        output.mkdir(parents=True, exist_ok=True)
        with tarfile.open(archive, "w:gz", format=tarfile.USTAR_FORMAT) as tar:
            tar.add(package, "package")
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder to write to")
    parser.add_argument("--prebuilt", type=Path, help="build nothing: take each SDK from PREBUILT/PLATFORM")
    parser.add_argument("--optional", action="append", default=[], choices=PLUGINS, help="may be left out")
    arguments = parser.parse_args()
    try:
        print(pack(find_libraries(arguments.prebuilt, arguments.optional), arguments.output))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"No package was written: {error}")


if __name__ == "__main__":
    main()
