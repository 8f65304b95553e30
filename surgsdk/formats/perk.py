"""Transform logs in XML, from Perk Tutor's Transform Recorder."""

import re
from array import array
from collections import Counter
from xml.parsers import expat

import numpy as np

from surgsdk.errors import Error
from surgsdk.formats.cells import Words
from surgsdk.formats.layouts import TRANSFORM, Layout
from surgsdk.formats.table import CUT_OFF, Table, check_size

_LAYOUT = Layout("Perk Tutor", time_units="s", tools_in="rows")
_NAMES = ("time", *TRANSFORM, "tool", "")


def read_transform_log(text: str) -> Table:
    if (
        "<TransformRecorderLog" not in text[:4096] or "<!DOCTYPE" in text
    ):  # whose entities may expand without end
        raise Error("is XML, but no TransformRecorderLog from Perk Tutor. Export its poses as CSV.")
    numbers, lines, devices = array("d"), array("l"), []
    parser = expat.ParserCreate()

    def add(tag: str, entry: dict[str, str]) -> None:
        if tag != "log" or entry.get("type", "transform") != "transform":
            return
        try:
            matrix = [float(cell) for cell in entry["transform"].split(maxsplit=16)]
            numbers.append(float(entry["TimeStampSec"]) + float(entry.get("TimeStampNSec", 0)) / 1e9)
            if len(matrix) != 16:
                raise ValueError(len(matrix))
        except (KeyError, ValueError) as error:
            cause = "this entry should have a TimeStampSec, and a transform of 16 numbers."
            raise Error(cause, place=f"line {parser.CurrentLineNumber}") from error
        numbers.extend([*(matrix[i] for i in TRANSFORM.values()), np.nan, np.nan])
        lines.append(parser.CurrentLineNumber)
        devices.append(entry.get("DeviceName") or "tool")
        check_size(len(lines), len(_NAMES))

    parser.StartElementHandler = add
    notes, is_at_end = [], False
    try:
        parser.Parse(text)
        is_at_end = True
        parser.Parse("", True)
    except expat.ExpatError as error:
        if not is_at_end:
            raise Error(
                f"is not valid XML: {expat.ErrorString(error.code)}.", place=f"line {error.lineno}"
            ) from error
        notes.append(f"line {error.lineno} {CUT_OFF}")
    if not lines:
        raise Error("has no transforms.")
    codes, names = Words.of(devices)
    ends = [
        match.groups() if (match := re.fullmatch(r"(\w+?)To([A-Z]\w*)", name)) else (name, "")
        for name in names
    ]
    uses = Counter(tool for tool, _ in ends)
    tools = [tool if uses[tool] == 1 else name for name, (tool, _) in zip(names, ends, strict=True)]
    words = {
        len(_NAMES) - 2: Words(codes, tools),
        len(_NAMES) - 1: Words(codes, [parent for _, parent in ends]),
    }
    values = np.frombuffer(numbers).reshape(-1, len(_NAMES))
    headers = (*_NAMES[:-1], "header.frame_id")
    return Table(
        _LAYOUT, _NAMES, values, words, lambda row: f"line {lines[row]}", {"units": "mm"}, headers, notes
    )
