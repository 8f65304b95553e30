"""C# with the JIT forbidden, as it is under IL2CPP."""

import json
import shutil
from pathlib import Path

import pytest
from pytest import approx

import surgsdk
from platforms import motions
from platforms.tools import MODEL, building, need_on_x86, packer, run, sdk

# What the package uses, and all that those refer to.
FRAMEWORK = [
    "mscorlib.dll",
    "System.dll",
    "System.Core.dll",
    "System.Configuration.dll",
    "System.Numerics.dll",
    "System.Security.dll",
    "System.Xml.dll",
    "Mono.Security.dll",
]


@pytest.fixture(scope="module")
def without_jit(checks_program, inputs, tmp_path_factory):
    """Calls a method of the C# checks, of which every assembly was compiled ahead of time."""
    need_on_x86("mono", "as")
    with building("mono-aot") as framework:
        for name in FRAMEWORK:
            if not (framework / f"{name}.so").exists():
                shutil.copy(Path("/usr/lib/mono/4.5", name), framework)
                run("mono", "--aot=full", framework / name, MONO_PATH=str(framework))
    folder = Path(shutil.copytree(checks_program.parent, tmp_path_factory.mktemp("aot"), dirs_exist_ok=True))
    for assembly in [*folder.glob("*.dll"), folder / checks_program.name]:
        run("mono", "--aot=full", assembly, MONO_PATH=str(framework))
    search = {"MONO_PATH": framework, "LD_LIBRARY_PATH": sdk(packer.HOST) / "lib", "SURGSDK_INPUTS": inputs}

    def call(*arguments):
        return json.loads(
            run("mono", "--full-aot", folder / checks_program.name, *arguments, cwd=folder, **search)
        )

    return call


def test_every_call_gives_what_it_does_with_the_jit(without_jit, csharp):
    assert without_jit("Answers.Everything") == csharp("Answers.Everything")


def test_the_component_scores_and_records_on_its_worker(without_jit, tmp_path):
    motions.frames(motions.cut(0), "unity").tofile(tmp_path / "0.frames")
    (action,) = without_jit("Answers.Recorded", tmp_path, MODEL)
    assert action["score"] == approx(surgsdk.Scorer.load(MODEL).score(action["path"]).score, abs=1e-5)
    without_jit("DeviceChecks.ThePoseDriversDeviceGivesTheTimesWhateverTheFramesClockSays")
