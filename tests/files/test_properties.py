"""Whatever the bytes, the outcome is a Trajectory or a surgsdk.Error."""

import gzip
import json
from contextlib import suppress

import numpy as np
import pytest
from files import motion, trackers
from hypothesis import given
from hypothesis import strategies as st

import surgsdk
from surgsdk import _runtime
from surgsdk.formats import ReadOptions, write_csv
from surgsdk.formats.cells import Words, interpret
from surgsdk.formats.options import CHOICES
from surgsdk.scoring.check import check
from surgsdk.sheets import read_sheet

pytestmark = pytest.mark.filterwarnings("error")


def first_lines(content, count):
    return (
        b"\n".join((content if isinstance(content, bytes) else content.encode()).split(b"\n")[:count]) + b"\n"
    )


RECORDINGS = [
    first_lines("# axes: unity\n" + motion.CLEAN, 7),
    first_lines(motion.CLEAN.replace(",", ";").replace(".", ","), 7),
    first_lines(motion.jigsaws(), 3),
    first_lines(motion.motive(), 11),
    first_lines(motion.ros(), 5),
    first_lines(motion.plus(), 21),
    json.dumps({"frames": motion.unity_frames()[:3]}).encode(),
    first_lines("\n".join(map(json.dumps, motion.unity_frames())), 3),
    b"Date,Position,Rotation,status,hand\n2024-01-01 10:00:00.5,(1, 2, 3),(10, 20, 30),OK,a\n"
    b"10:00:01,(1, 2, 4),(0, 0, 1),0,b\n",
    *(
        first_lines(write(), 11)
        for write in (trackers.vicon, trackers.qualisys, trackers.trc, trackers.optotrak)
    ),
    *(first_lines(write(), 5) for write in (trackers.ndi, trackers.perk, trackers.unreal, trackers.ros2_csv)),
    *(first_lines(write(), 9) for write in (trackers.nrrd, trackers.plot_juggler, trackers.matrices)),
    b"hand,t,x,y,z\nL,0,1,2,3\nR,0.01,2,2,3\nL,0.02,1,2,3.1\nR,0.03,2,2,3.1\nL,0.04,1,2,3.2\nR,0.05,2,2,3.2\n",
    b"# tum\n1 2 3 4 0 0 0 1\n2 2 3 5 0 0 1 0\n",
    b"frame,a_x,a_y,a_z,b_qx,b_qy,b_qz,b_qw,b_x,b_y,b_z\n,mm,mm,mm\n1,1,2,3,0,0,0,1,4,5,6\n2,1,2,4,0,0,0,1,4,5,7\n",
]
SHEETS = [
    b"file,participant,session,score\na.csv,P1,1,3\nB,p1,2,4.5\n",
    b"Name;Surgeon;Rater 1;Rater 2\nC:\\x\\a.csv;P1;1;2\nb;P2;3,5;\n",
    b"file,subject,rater,skill\na,1,x,novice\na,1,y,E\n",
    b"Suturing_B001\t\tN\t13\t\t3\t2\r\n",
]
PIECES = [
    *b'\n \r , ; \t " # ( ) [ ] { } : . - e 0 1e999 1e308 -1e308 nan inf null x time \\ / \0 \xff \xc2\xb2'.split(
        b" "
    ),
    b" ",
    b"",
]


@given(st.lists(st.from_regex(r"\A {0,10}-?[0-9]{1,9}(\.[0-9]{0,17})?(e-?[0-9])?\Z"), min_size=1, max_size=6))
def test_the_fast_path_reads_numbers_as_python_does(cells):
    values, words = _runtime.parse_numbers(",".join([*cells, "é:"]), 0, ",", len(cells) + 1, 1)
    assert values[0, :-1].tolist() == list(map(float, cells)) and words[len(cells)][1] == ["é:"]


@given(
    st.sampled_from(
        ["-Infinity", "-nan(ind)", "1_000_000_000", "\u22121.23456789e+10", "\u0661" * 10, "+1.2345678E9"]
    )
    | st.text("01_.e-+:x\t\xa0", min_size=8, max_size=12)
)
def test_the_fast_path_calls_plain_only_text_that_needs_no_interpreting(cell):
    _, words = _runtime.parse_numbers(f"1,{cell},2027-01-05 09:30", 0, ",", 3, 1)
    assert words.pop(2)[2]
    for codes, texts, is_plain in words.values():
        kept = interpret(Words(codes, texts), np.full(1, np.nan))
        assert not is_plain or (kept and kept.texts == texts)


@st.composite
def damaged(draw, samples):
    content = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 5))):
        start = draw(st.integers(0, len(content)))
        piece = draw(st.sampled_from(PIECES) | st.binary(max_size=4) | st.just(content[start // 2 : start]))
        content = content[:start] + piece + content[start + draw(st.sampled_from([0, 1, 2, 9, 40, 9999])) :]
    return content


COLUMN = st.integers(0, 9) | st.sampled_from(["time", "pos_x", "x", ""])
OPTIONS = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    columns=st.dictionaries(
        st.sampled_from(["time", "position", "a_position", "rotation", "valid", "ignore", "rot_w", ""]),
        st.lists(COLUMN, max_size=4),
        max_size=2,
    ),
    tools=st.lists(st.sampled_from(["a", "b", "tool", "x=a", "=", "stylus"]), max_size=2),
    relative_to=st.sampled_from([None, None, "b", "tool", "master_left"]),
    rate=st.sampled_from([None, 30, 1e-3]),
    **{name: st.sampled_from([None, *choices]) for name, choices in CHOICES.items()},
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("properties")
    for name in ("a.csv", "b.csv"):
        (folder / name).write_text(motion.CLEAN)
    return folder / "input"


@given(st.binary() | damaged(RECORDINGS) | damaged([gzip.compress(RECORDINGS[0], mtime=0)]), OPTIONS)
def test_any_bytes_give_a_sound_trajectory_or_an_error(path, content, options):
    path.write_bytes(content)
    problems = check(str(path), options).problems
    try:
        trajectory = surgsdk.read(path, options)
    except surgsdk.Error as error:
        assert str(error) == f"{path}: {problems[0]}"
    else:
        assert (
            len(trajectory) and np.isfinite(trajectory.time).all() and (np.diff(trajectory.time) >= 0).all()
        )


LEAVES = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3)
KEYS = st.sampled_from(["time", "position", "rotation", "x", "y", "z", "w", "axes", "valid", ""])


@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner)))
def test_any_json_gives_a_trajectory_or_an_error(path, document):
    path.write_text(json.dumps(document))
    with suppress(surgsdk.Error):
        assert len(surgsdk.read(path, rate=30))


@given(st.binary() | damaged(SHEETS), st.sampled_from([None, (1, 5), (30, 0)]), st.booleans())
def test_any_bytes_give_a_sound_sheet_or_an_error(path, content, scale, rated):
    path.write_bytes(content)
    with suppress(surgsdk.Error):
        rows = read_sheet(path, scale, rated).rows
        assert rows and all(row.file.is_file() and row.participant for row in rows)
        assert all(0 <= row.rating <= 1 if rated else row.rating is None for row in rows)


@given(st.lists(st.tuples(*[st.floats(allow_infinity=False)] * 3), min_size=1, max_size=9), st.booleans())
def test_every_number_survives_writing_and_either_parser(path, positions, has_blank_line):
    write_csv(surgsdk.Trajectory(np.arange(len(positions)) / 7, positions), path)
    path.write_text(path.read_text().replace("\n", "\n\n" if has_blank_line else "\n"))
    np.testing.assert_array_equal(surgsdk.read(path).position[:, 0], positions)


@given(
    st.lists(st.from_regex(r"-?[0-9]{1,17}\.[0-9]{0,17}(e-?[0-9])?", fullmatch=True), min_size=1, max_size=30)
)
def test_decimals_are_rounded_as_python_rounds_them(path, cells):
    path.write_text("t,x,y,z\n" + "".join(f"{i},{cell},1,1\n" for i, cell in enumerate(cells)))
    assert surgsdk.read(path).position[:, 0, 0].tolist() == list(map(float, cells))
