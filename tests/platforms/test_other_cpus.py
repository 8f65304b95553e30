"""The library gives the same scores on other systems and CPUs."""

import shutil

import numpy as np
import pytest
from pytest import approx

import surgsdk
from platforms import motions
from platforms.tools import (
    HERE,
    MODEL,
    ROOT,
    building,
    consumer,
    emulator,
    header,
    need_on_x86,
    packer,
    preset,
    run,
    sdk,
)

MODELS = [MODEL, ROOT / "tests/models/cut.surgmodel", ROOT / "tests/models/skill.surgmodel"]
CPUS = [
    ("linux-x64", "Nehalem", "SCALAR"),
    ("linux-x64", "Haswell", "AVX2"),
    ("linux-arm64", "cortex-a53", "NEON"),
    ("linux-arm64", "cortex-a76", "NEON_DOTPROD"),
]


def tier_number(name):
    return header.CONSTANTS[f"SURGSDK_TIER_{name}"]


@pytest.fixture
def replay(inputs):
    """Runs each model's self-test, and returns the tier and each cut's score and interval."""

    def call(*program, max_tier=0, **environment):
        files = sorted(inputs.glob("openxr-*.frames"))
        outputs = [run(*program, model, max_tier, *files, **environment).splitlines() for model in MODELS]
        return int(outputs[0][0]), np.array([np.loadtxt(lines[1:]) for lines in outputs])

    return call


@pytest.fixture
def on_this_machine(replay):
    return replay(consumer(packer.HOST) / "replay_shared")[1]


def test_c_gets_pythons_scores(on_this_machine):
    cuts = [motions.as_pushed(motions.cut(index)) for index in range(motions.CUTS)]
    for model, found in zip(MODELS, on_this_machine, strict=True):
        results = surgsdk.Scorer.load(model).score_many(cuts)
        assert found == approx(np.array([(result.score, *result.interval) for result in results]), abs=1e-5)
    assert np.ptp(on_this_machine[0, :, 0]) > 1, "cuts that all score alike would prove little"


def test_a_caller_can_cap_the_tier_and_gets_the_same_scores(replay, on_this_machine):
    tier, scores = replay(consumer(packer.HOST) / "replay_shared", max_tier=tier_number("SCALAR"))
    assert tier == tier_number("SCALAR")
    assert np.array_equal(scores, on_this_machine)


@pytest.mark.parametrize(("target", "cpu", "best_tier"), CPUS)
def test_each_cpu_picks_its_own_kernels_and_scores_alike(replay, on_this_machine, target, cpu, best_tier):
    tier, scores = replay(*emulator(target, cpu), consumer(target) / "replay_shared")
    assert tier == tier_number(best_tier)
    assert scores == approx(on_this_machine, abs=0.01)
    print("largest difference:", np.abs(scores - on_this_machine).max())


@pytest.mark.parametrize(("cpu", "best_tier"), [("cortex-a53", "NEON"), ("cortex-a76", "NEON_DOTPROD")])
def test_the_code_compiled_for_android_scores_alike(replay, on_this_machine, tmp_path, cpu, best_tier):
    """With GNU's C library in the place of Android's, which is not here."""
    android = sdk("android-arm64")
    sources = [HERE / "consumer/replay.c", android / "lib/libsurgsdk.a"]
    run("aarch64-linux-gnu-gcc", "-I", android / "include", *sources, "-lm", "-o", tmp_path / "replay")
    tier, scores = replay(*emulator("linux-arm64", cpu), tmp_path / "replay")
    assert tier == tier_number(best_tier)
    assert scores == approx(on_this_machine, abs=0.01)
    print("largest difference:", np.abs(scores - on_this_machine).max())


def test_the_windows_dll_scores_alike_under_wine(replay, on_this_machine):
    need_on_x86("wine", "wineserver")
    program = consumer("windows-x64") / "replay_shared.exe"
    shutil.copy(sdk("windows-x64") / "bin/surgsdk.dll", program.parent)
    with building("wine") as folder:
        # Without the overrides, Wine would offer to download its .NET and browser engines.
        wine = {
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=",
        }
        for max_tier in (0, tier_number("AVX2")):
            _, scores = replay("wine", program, max_tier=max_tier, **wine)
            assert scores == approx(on_this_machine, abs=0.01)
            print("largest difference:", np.abs(scores - on_this_machine).max())
        run("wineserver", "--wait", **wine)


@pytest.mark.parametrize(("target", "cpu"), [(target, cpu) for target, cpu, _ in CPUS if cpu != "Haswell"])
def test_the_native_tests_pass_on_each_cpu(target, cpu):
    qemu = emulator(target, cpu)
    sdk(target)
    with building(preset(target)) as build:
        run("cmake", "--preset", preset(target), "-DSURGSDK_TESTS=ON", cwd=ROOT)
        run("cmake", "--build", build, "--target", "native_tests")
    assert "Status: SUCCESS" in run(*qemu, build / "tests/native/native_tests")
