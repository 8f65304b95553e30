"""Binary formats: those that are read through their libraries, and those that are only named."""

import gzip
import io
import random
import sys
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from commands import run
from files import trackers
from files.motion import CLEAN, POSITION, TIME, assert_is_the_motion
from files.trackers import SECOND

import surgsdk
from surgsdk.batch.discovery import find_recordings

BAGS = ["trial.bag", "trial.db3", "trial.mcap"]
needs_bags = pytest.mark.skipif(sys.version_info >= (3, 15), reason="lz4 has no build for Python 3.15")
pytestmark = pytest.mark.filterwarnings("ignore:No analog data")


@needs_bags
@pytest.mark.parametrize(
    ("name", "packed"), [*((name, False) for name in BAGS), (BAGS[0], True), (BAGS[2], True)]
)
def test_a_bags_topics_and_frames_are_tools_timed_by_their_stamps(tmp_path, name, packed):
    trajectory = surgsdk.read(trackers.bag(tmp_path / name, packed=packed), tools=["tip", "grip"])
    assert_is_the_motion(trajectory)
    assert trajectory.axes == "openxr"
    np.testing.assert_allclose(trajectory.position[:, 1], SECOND)


@needs_bags
def test_a_bags_folder_is_one_recording_and_may_be_the_dvrks(tmp_path):
    folder = trackers.bag(tmp_path / "trial.mcap", "ECM", "dvrk").parent
    assert find_recordings(tmp_path) == find_recordings(folder) == [str(folder)]
    assert_is_the_motion(surgsdk.read(folder, tools="tip"))


def test_c3d_gives_its_markers_and_their_gaps(read):
    assert_is_the_motion(read(trackers.c3d()), rotates=False)
    trajectory = read(trackers.c3d(lost=[4]))
    assert trajectory.tools == ("tip", "grip") and np.argwhere(~trajectory.valid).tolist() == [[4, 0]]
    assert "cut off" in read(trackers.c3d()[:-600]).notes[0]


def test_parquet_may_hold_lists_structs_dates_and_labels(read):
    assert_is_the_motion(read(trackers.parquet()))
    dates = np.datetime64("2024-02-01") + (TIME * 1e9).astype("timedelta64[ns]")
    both = np.stack([POSITION, SECOND], 1).reshape(-1, 3)
    trajectory = read(trackers.parquet(time=dates.repeat(2), hand=["L", "R"] * 60, position=both.tolist()))
    assert_is_the_motion(trajectory, rotates=False)
    assert trajectory.tools == ("l", "r")


@pytest.mark.parametrize(
    "name",
    ["a.c3d", "a.parquet", "a.nrrd", "a.xml", *(pytest.param(name, marks=needs_bags) for name in BAGS)],
)
def test_a_damaged_file_gives_an_error_or_a_trajectory(tmp_path, save, name):
    writers = {
        "a.c3d": trackers.c3d,
        "a.parquet": trackers.parquet,
        "a.nrrd": trackers.nrrd,
        "a.xml": trackers.perk,
    }
    path = save(writers[name](), name) if name in writers else trackers.bag(tmp_path / name)
    whole, chance = path.read_bytes(), random.Random(1)
    path.write_bytes(whole[:30])
    with pytest.raises(surgsdk.Error, match=f"{name}: (cannot be read as|has no|is an image without)"):
        surgsdk.read(path)
    for _ in range(10):
        at = chance.randrange(len(whole))
        path.write_bytes(whole[:at] + chance.randbytes(8) + whole[at + 8 :])
        with suppress(surgsdk.Error):
            assert np.isfinite(surgsdk.read(path).time).all()


@needs_bags
def test_an_mcap_that_lacks_some_bytes_gets_a_message_in_words(tmp_path):
    path = trackers.bag(tmp_path / "trial.mcap")
    path.write_bytes((whole := path.read_bytes())[:500] + whole[530:])
    with pytest.raises(surgsdk.Error, match=r"cannot be read as a ROS bag: (?!\w+Error).*mcap recover"):
        surgsdk.read(path)


@pytest.mark.parametrize(("write", "library"), [(trackers.c3d, "c3d"), (trackers.parquet, "pyarrow")])
def test_a_missing_library_names_its_extra(read, monkeypatch, write, library):
    content = write()
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(surgsdk.Error, match=r'pip install "\.\[formats\]"'):
        read(content)


def bundle():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("scene/scene.mrml", "<MRML></MRML>")
    return file.getvalue()


OTHERS = {
    "MATLAB.*writetable": b"MATLAB 5.0 MAT-file" + bytes(200),
    "XDF.*pyxdf": gzip.compress(b"XDF:" + bytes(200)),
    "BVH.*as CSV": "HIERARCHY\nROOT Hand\n{\n}\nMOTION\nFrames: 1\nFrame Time: 0.02\n1 2 3 4 5 6\n",
    "3D Slicer bundle.*save the sequence as .mha": bundle(),
    "is XML.*as CSV": '<?xml version="1.0"?>\n<PlusConfiguration />',
    "JSON without a list of frame objects": '[[20, [{"position": [0.2, 0.3, 0.6]}]], [20, []]]',
    "ROS bag.*ends in .bag": b"#ROSBAG V2.0\n",
}


@pytest.mark.parametrize(("message", "content"), OTHERS.items(), ids=list(OTHERS))
def test_another_format_is_named_with_a_way_out(read, message, content):
    with pytest.raises(surgsdk.Error, match=message):
        read(content)


def test_a_folder_scan_says_what_it_skipped(save, tmp_path, caplog):
    for name in ("a.mat", "b.mat", "take.bvh", "settings.xml", "README.md", ".hidden"):
        save("<PlusConfiguration />", name)
    assert "a.mat and 1 more .mat" in run("check", tmp_path).stderr
    found = [save(trackers.perk(), "log.xml"), save(CLEAN)]
    assert find_recordings(tmp_path) == list(map(str, found))
    assert "Skipped files of other kinds: take.bvh, a.mat and 1 more .mat, settings.xml." in caplog.text
