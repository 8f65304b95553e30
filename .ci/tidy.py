"""Runs clang-tidy on every C and C++ file, each with the flags that it needs."""

import platform
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

import pybind11
import ziglang

TIDY = Path(sys.executable).with_name("clang-tidy")
FLAGS = ["-Icsrc", "-Icsrc/include", "-Itests/native", '-DSURGSDK_VERSION=""', '-DSURGSDK_SOURCE_DIR=""']
GODOT_HEADER = Path("build/godot/gdextension_interface.h")  # which only Godot itself can write
PYTHON = ["-isystem", pybind11.get_include(), "-isystem", sysconfig.get_path("include")]


def wasm_headers() -> list[str]:
    """Zig's, with the settings that it would give its C++ library."""
    folders = ["libcxx/include", "libc/include/wasm-wasi-musl", "libc/include/generic-musl"]
    settings = [
        "HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
        "ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE",
    ]
    library = Path(ziglang.__file__).with_name("lib")
    return [
        *(f"-isystem{library / folder}" for folder in folders),
        *(f"-D_LIBCPP_{each}" for each in settings),
    ]


def flags(file: str) -> list[str]:
    if file.startswith("examples/godot/"):
        return [*FLAGS, "-std=gnu99", "-isystem", str(GODOT_HEADER.parent)]
    if file.endswith(".c"):
        return [*FLAGS, "-std=gnu99"]
    if file.startswith("tests/fuzz/"):
        resources = subprocess.check_output(["clang-19", "-print-resource-dir"], text=True).strip()
        return [*FLAGS, "-std=c++20", "-idirafter", f"{resources}/include"]
    # A tier for the other kind of processor would be empty, so it is read as its cross compiler reads it.
    machine = platform.machine()
    if "wasm" in file:
        return [*FLAGS, "-std=c++20", "--target=wasm32-wasi", "-msimd128", *wasm_headers()]
    if file.startswith("csrc/kernels/"):
        machine = "aarch64" if "neon" in file else "x86_64" if "avx" in file else machine
    return [*FLAGS, *PYTHON, "-std=c++20", f"--target={machine}-linux-gnu"]


def is_tidy(file: str) -> bool:
    done = subprocess.run([TIDY, "--quiet", file, "--", *flags(file)], capture_output=True, text=True)
    if done.returncode:
        print(done.stdout or done.stderr, flush=True)
    return not done.returncode


if __name__ == "__main__":
    files = sys.argv[1:] or subprocess.check_output(["git", "ls-files", "*.c", "*.cpp"], text=True).split()
    if not GODOT_HEADER.exists():
        print(f"clang-tidy: leaving out examples/godot, for want of {GODOT_HEADER}")
        files = [file for file in files if not file.startswith("examples/godot/")]
    with ThreadPoolExecutor(cpu_count()) as pool:
        failures = list(pool.map(is_tidy, files)).count(False)
    print(f"clang-tidy: {len(files) - failures} of {len(files)} files are clean")
    sys.exit(bool(failures))
