"""Outside projects build against what is installed."""

import json
import re
import shlex
import shutil
import sys
import zipfile

import pytest

import surgsdk
from platforms import motions
from platforms.tools import HERE, MODEL, ROOT, building, consumer, need, need_on_x86, packer, run, sdk
from surgsdk.formats import write_csv

USE_THE_EXAMPLE = """
import sys, surgsdk, score_poses
model, cut = open(sys.argv[1], "rb").read(), surgsdk.read(sys.argv[2])
print(*score_poses.score(model, cut.time, cut.position[:, 0], cut.rotation[:, 0]))
try:
    score_poses.score(model, cut.time[::-1], cut.position[:, 0], cut.rotation[:, 0])
except ValueError as error:
    print(error)
"""


@pytest.fixture
def expected():
    result = surgsdk.Scorer.load(MODEL).score(motions.as_pushed(motions.cut(0)))
    return pytest.approx([result.score, *result.interval], abs=1e-4)


def scores(line):
    return [float(number) for number in line.split()]


@pytest.mark.parametrize("kind", ["shared", "static"])
def test_a_cmake_project_in_c_finds_the_sdk_after_it_was_moved(kind, inputs, expected):
    model = sdk(packer.HOST) / "share/surgsdk/cut.surgmodel"
    output = run(consumer(packer.HOST) / f"replay_{kind}", model, 0, inputs / "openxr-0.frames")
    assert scores(output.splitlines()[1]) == expected


@pytest.mark.parametrize("static", [[], ["--static"]], ids=["shared", "static"])
def test_pkg_config_is_enough_for_a_c_compiler(static, inputs, expected, tmp_path):
    need("cc", "pkg-config")
    libraries = sdk(packer.HOST) / "lib"
    flags = run(
        "pkg-config", *static, "--cflags", "--libs", "surgsdk", PKG_CONFIG_PATH=f"{libraries}/pkgconfig"
    )
    program = tmp_path / "replay"
    run(
        "cc",
        "-std=c99",
        "-pedantic-errors",
        *static,
        HERE / "consumer/replay.c",
        *shlex.split(flags),
        "-o",
        program,
    )
    output = run(program, MODEL, 0, inputs / "openxr-0.frames", LD_LIBRARY_PATH=str(libraries))
    assert scores(output.splitlines()[1]) == expected


def test_the_cython_example_builds_against_the_installed_wheel(expected, tmp_path):
    need("cc", "c++", "cmake", "ninja")
    with building("wheel") as build:
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
        run(
            *pip,
            "wheel",
            ROOT,
            "--no-deps",
            "--no-build-isolation",
            f"-Cbuild-dir={build}/cmake",
            "-w",
            tmp_path,
        )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert all(name.startswith(("surgsdk/", "surgsdk-")) for name in names)
    assert {
        name for name in names if name.startswith(("surgsdk/include/", "surgsdk/lib/")) and name[-1] != "/"
    } == {
        "surgsdk/include/surgsdk.h",
        "surgsdk/include/libsurgsdk.pxd",
        "surgsdk/lib/libsurgsdk.a",
    }
    run(*pip, "install", "--no-deps", "--no-index", "--no-compile", "--target", tmp_path / "site", wheel)

    # -S keeps an editable install of the checkout from standing in for the wheel.
    others = [folder for folder in sys.path if folder.endswith("-packages")]
    example = shutil.copytree(ROOT / "bindings/cython/example", tmp_path / "example")
    where = {"cwd": example, "PYTHONPATH": ":".join([str(tmp_path / "site"), *others]), "CFLAGS": "-O0"}
    folder = run(sys.executable, "-S", "-c", "import surgsdk; print(surgsdk.get_include())", **where)
    assert folder.strip() == str(tmp_path / "site/surgsdk/include")
    run(sys.executable, "-S", "setup.py", "build_ext", "--inplace", **where)
    write_csv(motions.as_pushed(motions.cut(0)), tmp_path / "cut.csv")
    found, error = run(
        sys.executable, "-S", "-c", USE_THE_EXAMPLE, MODEL, tmp_path / "cut.csv", **where
    ).splitlines()
    assert scores(found) == expected
    assert "backwards" in error


@pytest.mark.parametrize(
    ("option", "static_runtime"),
    [
        ("CMAKE_BUILD_TYPE=Release", "-MD"),
        ("CMAKE_BUILD_TYPE=Debug", "-MDd"),
        ("CMAKE_MSVC_RUNTIME_LIBRARY=MultiThreaded", "-MT"),
    ],
)
def test_under_msvc_the_static_library_takes_the_projects_c_runtime_and_the_dll_its_own(
    option, static_runtime, tmp_path
):
    """Clang stands in for MSVC. Without Microsoft's headers, the build can only be planned."""
    need("cmake", "ninja", "clang-19")
    (compiler := tmp_path / "clang-cl").symlink_to(shutil.which("clang-19"))
    settings = [f"CMAKE_{name}_COMPILER={compiler}" for name in ("C", "CXX")]
    settings += [f"CMAKE_{name}_COMPILER_WORKS=1" for name in ("C", "CXX")]
    settings += ["CMAKE_SYSTEM_NAME=Windows", "CMAKE_EXPORT_COMPILE_COMMANDS=1", option]
    run("cmake", "--preset", "native", "-B", tmp_path, *(f"-D{setting}" for setting in settings), cwd=ROOT)

    flags = {}
    for step in json.loads((tmp_path / "compile_commands.json").read_text()):
        target = re.search(r"(\w+)\.dir", step["command"])[1]
        flags.setdefault(target, {})[step["file"]] = set(step["command"].split())
    static, dll = flags["surgsdk_runtime"], flags["surgsdk"]
    assert dll.keys() == static.keys()
    for file in static:
        assert static_runtime in static[file]
        assert {"-MT", "/fp:precise", "-DSURGSDK_BUILDING", f"-I{ROOT}/csrc/include"} <= dll[file]


def test_the_release_workflow_passes_actionlint():
    need_on_x86("actionlint")
    run("actionlint", ROOT / ".github/workflows/release.yml")
