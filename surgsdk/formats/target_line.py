"""The comment, under a native CSV's header, in which a recording carries its target."""

from typing import TYPE_CHECKING

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.formats.names import snake

if TYPE_CHECKING:
    from surgsdk.target import Target

_MARK = "# surgsdk target"
_WITHIN = 1 << 14  # characters


def target_line(target: Target) -> str:
    """It has no commas, so that a spreadsheet keeps it in one cell."""
    rows = np.hstack([target.path, np.broadcast_to(target.normal, target.path.shape)]).tolist()
    owner = f" of {snake(target.tool)}" if target.tool else ""
    return f"{_MARK}{owner}: {' / '.join(' '.join(map(repr, row)) for row in rows)}\n"


def take_target_line(text: str) -> tuple[str, str]:
    """The text without it, though with each row on the same line as before, and the line or ""."""
    last = text.rfind("#", 0, _WITHIN)  # one letter is found many times sooner
    if (mark := text.find(_MARK, 0, last + len(_MARK))) < 0:
        return text, ""
    start, end = text.rfind("\n", 0, mark) + 1, text.find("\n", mark) + 1 or len(text)
    return f"#\n{text[:start]}{text[end:]}", text[mark:end]


def parse_target_line(line: str) -> tuple[Float64, Float64, str | None]:
    """The path, the normals and the tool."""
    owner, _, points = line.removeprefix(_MARK).partition(":")
    try:
        rows = np.array([point.split() for point in points.rstrip('",;|\t \n').split("/")], np.float64)
        path, normal = rows.reshape(len(rows), 2, 3).swapaxes(0, 1)
    except ValueError:
        raise Error(
            f'the line "{_MARK}" is damaged. Each point has x, y and z, then its normal\'s, and / parts them.'
        ) from None
    return path, normal, snake(owner.removeprefix(" of ")) or None
