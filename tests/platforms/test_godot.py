"""examples/godot, in the real Godot."""

import json
import re
import shutil

import pytest

from platforms import motions
from platforms.tools import HERE, ROOT, packer, run, sdk

GODOT = shutil.which("godot") or shutil.which("godot4")
pytestmark = pytest.mark.skipif(not GODOT, reason="Godot 4.5 or later is not on the PATH; Debian 12 has none")


@pytest.fixture(scope="module")
def godot(tmp_path_factory):
    build = tmp_path_factory.mktemp("godot")
    run("cmake", "-S", ROOT / "examples/godot", "-B", build, f"-DCMAKE_PREFIX_PATH={sdk(packer.HOST)}")
    run("cmake", "--build", build)
    home = {"XDG_DATA_HOME": str(build), "XDG_CONFIG_HOME": str(build), "XDG_CACHE_HOME": str(build)}
    return lambda *options: run(
        GODOT, "--headless", "--path", build / "project", "--quit-after", 9999, *options, **home
    )


def test_godot_gives_the_native_scores_on_100_cuts_and_clear_errors(godot, tmp_path):
    for index, cut in enumerate(motions.hundred()):
        motions.frames(cut).tofile(tmp_path / f"{index:03}.frames")
    found = json.loads(godot("--script", HERE / "godot/replay.gd", "--", tmp_path).splitlines()[-1])
    motions.assert_native_scores(found["scores"])
    assert re.search("No model is loaded.*not a .surgmodel.*damaged.*backwards", " ".join(found["errors"]))


def test_the_scene_makes_a_cut_and_shows_its_score(godot):
    assert re.fullmatch(r"[\d.]+ \([\d.]+ to [\d.]+\)", godot("--", "--once").splitlines()[-1])
