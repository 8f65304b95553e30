"""Sequence files (.mha and .nrrd) from PLUS and 3D Slicer."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from surgsdk.errors import Error
from surgsdk.formats.layouts import TRANSFORM, Layout
from surgsdk.formats.table import CUT_OFF, Table, check_size, from_columns

_LAYOUT = Layout("PLUS sequence", relative_to="reference")
_FIELD = re.compile(r"^[ \t]*Seq_Frame(\d{1,9})_(\w{1,200})[ \t]*:?=(.*)\n", re.MULTILINE)
_TRANSFORM = re.compile(r"(\w+?)To([A-Z]\w*)Transform")


def read_sequence(text: str) -> Table:
    text, end, _ = text.partition("\n\n" if text.startswith("NRRD") else "ElementDataFile")
    text += "\n" * bool(end)
    frames: dict[int, dict[str, str]] = defaultdict(dict)
    starts: dict[int, int] = {}
    for field in _FIELD.finditer(text):
        frames[int(field[1])][field[2]] = field[3].strip()
        starts.setdefault(int(field[1]), field.start())
    numbers, rows = list(frames), list(frames.values())

    def place(row: int) -> str:
        return "line " + str(text.count("\n", 0, starts[numbers[row]]) + 1)

    notes = []
    if not end and len(rows) > 1 and len(rows[-1]) < len(rows[-2]):
        notes.append(f"the frame at {place(len(rows) - 1)} {CUT_OFF}")
        rows.pop()
    columns: dict[str, Sequence[object]] = {}
    if any("Timestamp" in row for row in rows):
        columns["time"] = [row.get("Timestamp", "") for row in rows]
    tools = _tools(rows)
    check_size(len(rows), 13 * len(tools))
    for key, tool in tools.items():
        matrices = [row[key].split() if key in row else ["nan"] * 16 for row in rows]
        if wrong := [row for row, matrix in enumerate(matrices) if len(matrix) != 16]:
            raise Error(f"this frame's {key} should have 16 numbers.", place=place(wrong[0]))
        columns |= {f"{tool} {name}": [matrix[i] for matrix in matrices] for name, i in TRANSFORM.items()}
        columns[f"{tool} valid"] = [row.get(f"{key}Status", "OK").upper() == "OK" for row in rows]
    table = from_columns(_LAYOUT, columns, place)
    table.notes += notes
    table.stated["units"] = "mm"
    return table


def _tools(rows: list[dict[str, str]]) -> dict[str, str]:
    """Each tool by its transform's field. Only those that lead into one frame can be compared."""
    keys = dict.fromkeys(key for row in rows for key in row)
    transforms = [match for key in keys if (match := _TRANSFORM.fullmatch(key))]
    if not transforms:
        raise Error(
            "is an image without tracking: it has no line such as Seq_Frame0000_StylusToTrackerTransform."
        )
    targets = Counter(match[2] for match in transforms)
    target = "Tracker" if "Tracker" in targets else targets.most_common(1)[0][0]
    return {match[0]: match[1] for match in transforms if match[2] == target}
