"""Trackers' own text files, whose headers give the names, the rate and the units in ways of their own."""

import re
from collections.abc import Callable
from itertools import islice, pairwise
from typing import NamedTuple

from surgsdk.errors import Error
from surgsdk.formats.header import Header, lines_of, split
from surgsdk.formats.layouts import POSITION, QUATERNION, Layout
from surgsdk.formats.names import marker_names, snake, unit_named
from surgsdk.formats.table import check_size

Rows = list[list[str]]
_WITHIN = 200  # lines


class Columns(NamedTuple):
    """`header` is the index of the last row before the numbers."""

    header: int
    names: list[str]
    units: str | None = None
    rate: str | None = None
    may_end_early: bool = False  # where the last markers are hidden
    is_open: bool = False
    own: tuple[str, ...] = ()  # the file's names, if not those in the header's row


class Vendor(NamedTuple):
    """`first` is a pattern for the line on which its header begins. It is tried only where the `hint` is found."""

    layout: Layout
    hint: str
    first: str
    columns: Callable[[Rows], Columns]


def vendor_header(text: str) -> tuple[str, Header | None]:
    """The text up to the end of its table of poses and, if a vendor's, that table's header."""
    if not (known := _recognised(text[:4096])):
        return text, None
    vendor, start = known
    if vendor.columns is _vicon:
        start, end = _vicon_section(text)
        text = text[:end]
    lines = list(islice(lines_of(text[start : start + (4 << 20)]), _WITHIN))
    separator = _separator(lines[:8])
    rows = [[cell.strip() for cell in split(line, separator)] for line in lines]
    try:
        found = vendor.columns(rows)
        stated = {
            "units": found.units and (unit_named(found.units) or found.units),
            "rate": _rate(found.rate),
        }
    except (IndexError, KeyError, ValueError, StopIteration) as error:
        raise Error(
            f"has a header from {vendor.layout.name} that is incomplete or rearranged. Export it again."
        ) from error
    names, last = found.names, found.header + 1
    check_size(0, len(names))
    while last < len(rows) and set(rows[last]) <= {"", "-"}:
        last += 1
    length = start + sum(map(len, lines[:last]))
    if (
        last < len(rows) and len(rows[last]) == 1 and " " in rows[last][0]
    ):  # scripts write spaces under a header of tabs
        separator = " "
    may_end_early = found.may_end_early and separator != " "  # spaces do not show which marker is hidden
    ends = (i for i, name in enumerate(names) if may_end_early and name[-1:] == "x")
    return text, Header(
        vendor.layout,
        tuple(names),
        separator,
        tuple((key, value) for key, value in stated.items() if value),
        False,
        text.count("\n", 0, length),
        length,
        tuple([*(found.own or rows[found.header]), *[""] * len(names)][: len(names)]),
        frozenset(ends),
        found.is_open,
    )


def _recognised(start: str) -> tuple[Vendor, int] | None:
    """The vendor, and where its header begins."""
    if start.lstrip('"')[:1].isdigit() and _is_ros2(lines := start.split("\n")[:4], _separator(lines)):
        return _ROS_2, 0
    small = start.lower()
    for vendor in (vendor for vendor in VENDORS if vendor.hint in small):
        if match := re.search(f'^[ "]*{vendor.first}', start, re.MULTILINE | re.IGNORECASE):
            return vendor, match.start()
    return None


def _separator(lines: list[str]) -> str:
    return next((mark for mark in "\t;|," if any(mark in line for line in lines)), " ")


def _rate(cell: str | None) -> str | None:
    if cell is not None and not 1e-3 <= float(cell.replace(",", ".")) <= 1e6:
        raise ValueError(cell)
    return cell and cell.replace(",", ".")


def _filled(row: list[str]) -> list[str]:
    """Less the empty cells at its end."""
    return row[: max((i + 1 for i, cell in enumerate(row) if cell), default=0)]


def _check_counts_frames(header: list[str]) -> None:
    if snake(header[0]) not in ("frame", "field"):
        raise ValueError(header[0])


def _tool(name: str, parts: tuple[str, ...]) -> list[str]:
    return [f"{name} {part}" if name and part else "" for part in parts]


_NDI = dict(zip(("tx", "ty", "tz", "qx", "qy", "qz", "q0"), POSITION + QUATERNION, strict=True))
_ANGLES = dict(zip(("rx", "ry", "rz", "rw"), QUATERNION, strict=True))


def _ndi(rows: Rows) -> Columns:
    """Each tool's pose is followed by its markers, under the same names. Strays come last, in any number."""
    header = _filled(rows[0])
    strays = next((i for i, cell in enumerate(header) if "strays" in cell.lower()), None)
    header = header[:strays]
    starts = [i for i, cell in enumerate(header) if cell.lower().startswith("port")]
    labels = [re.sub(r"s/n:.*", "", header[i], flags=re.IGNORECASE).strip() for i in starts]
    tools = marker_names([label if label[-1:] != ":" else label[:-1] for label in labels])
    names = [""] * len(header)
    for tool, start, end in zip(tools, starts, [*starts[1:], len(header)], strict=True):
        block = [snake(cell) for cell in header[start:end]]
        for own, name in (_NDI | _ANGLES | {"state": "valid"}).items():
            if own in block:
                names[start + block.index(own)] = f"{tool} {name}"
    for own, name in (("frame", "frame"), ("time_sec", "time (s)")):
        if own in (plain := [snake(cell) for cell in header]):
            names[plain.index(own)] = name
    return Columns(0, names, "mm", is_open=strays is not None)


_SECTIONS = r"(Trajectories|Objects|Segments|Devices|Joints|Model Outputs|Events)[\",;\t ]*\n"


def _vicon_section(text: str) -> tuple[int, int]:
    """Of the tables in one file, where that of the markers lies or, without one, that of the bodies."""
    titles = list(islice(re.finditer(rf'^[ "]*{_SECTIONS}', text, re.MULTILINE | re.IGNORECASE), 100))
    ends = [*(title.start() for title in titles[1:]), len(text)]
    for wanted in ("trajectories", "objects", "segments"):
        for title, end in zip(titles, ends, strict=True):
            if title[1].lower() == wanted:
                return title.start(), end
    raise Error(
        "is from Vicon, but has no Trajectories, Objects or Segments. Export it again with one of them."
    )


def _vicon(rows: Rows) -> Columns:
    _, rate, labels, header, units = islice((i for i, row in enumerate(rows) if any(row)), 5)
    _check_counts_frames(rows[header])
    if rows[units][0].isdigit():  # older exports give no units
        units = header
    parts = dict(zip(("x", "y", "z", "tx", "ty", "tz"), POSITION * 2, strict=True)) | _ANGLES
    starts = [i for i, label in enumerate(rows[labels]) if label]
    tools = marker_names([rows[labels][i].removeprefix("Global Angle ") for i in starts])
    names = ["frame"] + [""] * (len(_filled(rows[header])) - 1)
    for tool, start, end in zip(tools, starts, [*starts[1:], len(names)], strict=True):
        for i in range(start, end):
            if tool and (part := parts.get(rows[header][i].lower())):
                unit = unit_named(rows[units][i]) if i < len(rows[units]) else None
                names[i] = f"{tool} {part}" + (f" ({unit})" if unit else "")
    return Columns(units, names, rate=rows[rate][0], may_end_early=True)


_BY_COLUMNS = tuple(f"rot_{row}{column}" for column in "123" for row in "123")


def _is_frame(row: list[str]) -> bool:
    """Whether it holds numbers, of which the first may be hidden, and is not a fact such as ROTATION_ORIGIN."""
    is_number = re.compile(r"(?i)[-+]?\d[-+\d.,e]*|null|nan").fullmatch
    return sum(1 for cell in row if is_number(cell)) > 2 and not re.fullmatch(r"[A-Z_]{5,}", row[0])


def _qualisys(rows: Rows) -> Columns:
    """The row of column names is optional, and may cover only the first body, so the fullest row of numbers counts."""
    first = next(i for i, row in enumerate(rows) if _is_frame(row))
    facts = {row[0].upper(): _filled(row)[1:] for row in rows[:first] if any(row)}
    kind = facts["DATA_INCLUDED"][0].upper()
    cells = _filled(max(rows[first:], key=lambda row: sum(map(bool, row))))
    if kind not in ("3D", "6D"):
        raise Error(f"holds Qualisys's {kind} data. Export the 3D or the 6D data.")
    tools = marker_names(facts["MARKER_NAMES" if kind == "3D" else "BODY_NAMES"])
    # A body's Euler angles follow a setting that the file does not keep. Its matrix needs none.
    block = POSITION if kind == "3D" else (*POSITION, "", "", "", "", *_BY_COLUMNS)
    # An empty cell may follow each body, and a type each marker.
    gap = int(
        "" in cells
        if kind == "6D"
        else any(re.fullmatch("(?!null|nan|inf)[a-z -]{3,}", c.lower()) for c in cells)
    )
    names = [name for tool in tools for name in _tool(tool, block + ("",) * gap)]
    names = names[: len(names) - gap * (kind == "6D")]
    last = max(i for i in range(first) if any(rows[i]))
    header = [snake(cell) for cell in rows[last]]
    if header[0] == "frame":
        lead = next(i for i, name in enumerate(header) if name.rpartition("_")[2] == "x")
    elif (lead := len(cells) - len(names)) not in (0, 2):
        raise ValueError(lead)
    return Columns(last, ["frame", "time (s)", *[""] * lead][:lead] + names, "mm", facts["FREQUENCY"][0])


def _trc(rows: Rows) -> Columns:
    _, keys, values, labels, header = islice((i for i, row in enumerate(rows) if any(row)), 5)
    _check_counts_frames(rows[labels])
    facts = dict(zip(map(snake, filter(None, rows[keys])), filter(None, rows[values]), strict=False))
    tools = marker_names([label for label in rows[labels][2:] if label])
    if 3 * len(tools) > sum(map(bool, rows[header])):
        raise ValueError(tools)
    tools += [""] * (sum(map(bool, rows[header])) // 3 - len(tools))
    names = ["frame", "time (s)", *(name for tool in tools for name in _tool(tool, POSITION))]
    return Columns(header, names, facts["units"], may_end_early=True)


def _optotrak(rows: Rows) -> Columns:
    header = next(i for i, row in enumerate(rows) if row and row[0].lower() == "frame")
    facts = {
        snake(key): value.strip()
        for row in rows[:header]
        for key, _, value in [",".join(_filled(row)).partition(":")]
    }
    parts = dict(zip("xyz", POSITION, strict=True)) | _NDI | _ANGLES
    names = [
        f"{tool or 'tool'} {parts[part]}" if part in parts else cell
        for cell in _filled(rows[header])
        for tool, _, part in [snake(cell).rpartition("_")]
    ]
    return Columns(
        header, names, facts.get("units", "").strip(",") or None, facts["frequency"].strip(",").split()[0]
    )


# The cells of each message: a pose, a transform, a pose with its covariance, and odometry.
_ROS_WIDTHS = {10: [], 11: ["tool"], 46: [], 89: [""]}


def _is_ros2(lines: list[str], separator: str) -> bool:
    rows = [_filled([cell.strip() for cell in split(line, separator)]) for line in lines]
    first = rows[0]
    if len(first) not in _ROS_WIDTHS or not (first[0] + first[1]).isdigit():
        return False
    texts = 2 if len(first) in (11, 89) else 1
    is_number = [cell.lstrip("-")[:1].isdigit() for cell in first[2:]]
    # Only nanoseconds reach millions within a few rows, while their seconds stand still.
    counts_nanoseconds = any(a[:1] == b[:1] and 7 <= len("".join(b[1:2])) <= 9 for a, b in pairwise(rows))
    return counts_nanoseconds and is_number == [False] * texts + [True] * (len(is_number) - texts)


def _ros2(rows: Rows) -> Columns:
    """`ros2 topic echo --csv` writes no names, but a stamp and a frame's name come first."""
    width = len(_filled(rows[0]))
    names = ["sec", "nanosec", "", *_ROS_WIDTHS[width], *POSITION, *QUATERNION]
    return Columns(-1, names + [""] * (width - len(names)), own=("", "", "header.frame_id"))


_ROS_2 = Vendor(Layout("ROS 2", axes="ros"), "", "", _ros2)
_NDI_TRACK = Layout("NDI Track", tracked=("ok", "partially_out_of_volume"), rotation_is_optional=True)
VENDORS = (
    Vendor(_NDI_TRACK, "tools", r'Tools[ "]*[,;\t|][ "]*Port', _ndi),
    Vendor(Layout("Vicon", rotation_is_optional=True), "", rf'{_SECTIONS}\s*"?\d', _vicon),
    Vendor(Layout("Qualisys"), "no_of_frames", r"NO_OF_FRAMES\W", _qualisys),
    Vendor(Layout("TRC"), "pathfiletype", r"PathFileType\W", _trc),
    Vendor(
        Layout("Optotrak", rotation_is_optional=True),
        "number of frames",
        r'Number of frames *:.*\n\s*"?Frequency *:',
        _optotrak,
    ),
)
