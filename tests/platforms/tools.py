"""Running compilers and emulators, and building each platform's SDK once."""

import fcntl
import functools
import os
import platform
import runpy
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]
HERE = Path(__file__).parent
MODEL = ROOT / "surgsdk/models/cut.surgmodel"
INCISION = ROOT / "surgsdk/models/incision.surgmodel"
header, packer = (
    SimpleNamespace(**runpy.run_path(f"{ROOT}/bindings/{name}.py")) for name in ("header", "pack_unity")
)

# Zig comes from pip, so it lies beside a Python whose environment need not be activated.
os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)

COMPILERS = {
    "linux-arm64": ["aarch64-linux-gnu-g++"],
    **{target: plugin.tools for target, plugin in packer.PLUGINS.items()},
    packer.HOST: ["c++"],
}


def lacking(reason):
    (pytest.fail if os.environ.get("SURGSDK_REQUIRE_TOOLS") == "1" else pytest.skip)(reason)


def need(*tools):
    if sys.platform != "linux":
        lacking("the checks of other platforms run on Linux")
    for tool in tools:
        if shutil.which(tool) is None:
            lacking(f"{tool} is not installed: .ci/install-tools installs it")


def need_on_x86(*tools):
    if platform.machine() != "x86_64":
        pytest.skip(f"this check needs {tools[0]} on an x86-64 host")
    need(*tools)


def run(*command, cwd=None, **environment):
    done = subprocess.run(
        [str(part) for part in command], cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{command[0]} failed:\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done.stdout


preset = packer.preset_of


@contextmanager
def building(name):
    """A folder under build/ that outlives the run, and that test processes take turns in."""
    folder = ROOT / "build" / name
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "tests.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder


@functools.cache
def sdk(target):
    """A private copy of the installed SDK, which another process's installing cannot disturb."""
    need("cmake", "ninja", *COMPILERS[target])
    with building(preset(target)) as build:
        copy = build / f"sdk-{os.environ.get('PYTEST_XDIST_WORKER', 'tests')}"
        shutil.rmtree(copy, ignore_errors=True)
        return Path(shutil.copytree(packer.build_sdk(target), copy, symlinks=True))


@functools.cache
def consumer(target):
    """The folder in which an outside CMake project was built against that SDK."""
    installed = sdk(target)
    build = installed / "consumer"
    options = [f"-Dsurgsdk_DIR={installed}/lib/cmake/surgsdk"]
    if target != packer.HOST:
        options += ["--toolchain", ROOT / f"cmake/toolchains/{target}.cmake"]
    else:
        options = [f"-DCMAKE_PREFIX_PATH={installed}"]
    run("cmake", "-S", HERE / "consumer", "-B", build, "-G", "Ninja", *options)
    run("cmake", "--build", build)
    return build


def emulator(target, cpu):
    machine = {"linux-x64": "x86_64", "linux-arm64": "aarch64"}[target]
    need(f"qemu-{machine}")
    libraries = [] if target == packer.HOST else ["-L", f"/usr/{machine}-linux-gnu"]
    return [f"qemu-{machine}", "-cpu", cpu, *libraries]


def cli(*arguments):
    return run(sys.executable, "-m", "surgsdk", *arguments)


def train(recordings, folder, scale=("--scale", 0, 10)):
    """Trains on (file, participant, score) rows, from the command line."""
    rows = [("file", "participant", "score"), *recordings]
    (folder / "labels.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    cli("train", folder / "labels.csv", *scale, "--output", folder / "own.surgmodel")
    return folder / "own.surgmodel"
