"""Input past a stated limit is refused without being held in memory."""

import gzip
import sys
import tracemalloc
import zipfile

import numpy as np
import pytest
from files import trackers
from files.motion import CLEAN, NATIVE, assert_is_the_motion, plus

import surgsdk
from surgsdk.formats import bags, limits


def assert_refused_cheaply(path, message):
    tracemalloc.start()
    try:
        with pytest.raises(surgsdk.Error, match=message):
            surgsdk.read(path)
        assert tracemalloc.get_traced_memory()[1] < 40 << 20
    finally:
        tracemalloc.stop()


def grown(path):
    with path.open("ab") as file:
        file.truncate(limits.MAX_BYTES + 1)
    return path


def test_a_file_past_the_size_limit(save):
    assert_refused_cheaply(grown(save(CLEAN)), "size limit: 512 MiB")


def test_the_images_of_a_sequence_do_not_count(save):
    assert_is_the_motion(surgsdk.read(grown(save(plus()))))


def test_a_gzip_bomb(save):
    assert_refused_cheaply(
        save(gzip.compress(CLEAN.encode()) + gzip.compress(bytes(1 << 20)) * 300), "size limit"
    )


def test_a_workbook_bomb(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", bytes(20 << 20))
    assert_refused_cheaply(tmp_path / "bomb.xlsx", "size limit")


def test_too_many_rows(save):
    assert_refused_cheaply(save("t,x,y,z\n" + "0,1,2,3\n" * limits.MAX_ROWS), "limit of 5,000,000 lines")


def test_too_many_columns(save):
    assert_refused_cheaply(save(NATIVE + ",a" * limits.MAX_COLUMNS + "\n1\n"), "limit of 4,096")


def test_too_many_cells(save):
    assert_refused_cheaply(save(NATIVE + ",a" * 4000 + "\n" + "1\n" * 20_000), "64,000,000 cells")


def test_an_endless_line(save):
    assert_refused_cheaply(save(CLEAN + "1," * 2_000_000 + "\n"), "past the limit")


def test_two_timestamps_years_apart(save):
    assert_refused_cheaply(save("t,x,y,z\n0,1,2,3\n1.7e9,1,2,4\n"), "line 3: time jumps.*limit of 6 hours")


def test_json_nested_without_end(save):
    assert_refused_cheaply(save('{"a":' * 100_000), "nested too deeply")


def test_the_images_of_an_nrrd_do_not_count(save):
    assert_is_the_motion(surgsdk.read(grown(save(trackers.nrrd()))))


@pytest.mark.filterwarnings("ignore:No analog data")
@pytest.mark.parametrize("write", [trackers.trc, trackers.ndi, trackers.perk, trackers.c3d, trackers.parquet])
def test_a_trackers_file_past_the_size_limit(save, write):
    assert_refused_cheaply(grown(save(write())), "size limit: 512 MiB")


def test_too_many_markers(save):
    assert_refused_cheaply(
        save(trackers.optotrak().replace("Frame\t", "Frame" + "\ta x" * 5000)), "limit of 4,096"
    )


def test_xml_with_entities(save):
    entities = '<!DOCTYPE a [<!ENTITY b "c">]>\n'
    assert_refused_cheaply(save(entities + trackers.perk()), "is XML")


def test_parquet_that_unpacks_to_too_much(save):
    assert_refused_cheaply(
        save(trackers.parquet(time=np.zeros(limits.MAX_ROWS + 1, np.int8))), "5,000,000 rows"
    )
    assert_refused_cheaply(save(trackers.parquet(time=[0], note=["a" * (20 << 20)])), "size limit")


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="lz4 has no build for Python 3.15")
@pytest.mark.parametrize("name", ["trial.bag", "trial.mcap"])
def test_a_bag_whose_chunk_unpacks_to_too_much(tmp_path, monkeypatch, name):
    monkeypatch.setattr(bags, "_LARGEST_CHUNK", 1 << 20)
    assert_refused_cheaply(trackers.bag(tmp_path / name, packed=True, filler=2 << 20), "size limit: 1 MiB")


def test_tools_whose_clocks_make_too_many_frames(save):
    lines = (f"t{i % 500},{i / 1000},{i % 500},0,{i / 1e6}\n" for i in range(20_000))
    assert_refused_cheaply(save("tool,time,x,y,z\n" + "".join(lines)), "64,000,000 cells")
