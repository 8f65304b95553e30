"""One spelling for the many ways in which people write a name or a unit."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

ANGLES = ("degrees", "radians")

_SPELLINGS = {
    "m": "meter metre",
    "cm": "centimeter centimetre",
    "mm": "millimeter millimetre",
    "in": "inch inche",
    "s": "sec second",
    "ms": "msec milli millisecond",
    "us": "µs μs usec micro microsecond",
    "ns": "nsec nano nanosecond",
    "degrees": "deg degree",
    "radians": "rad radian",
}
_UNITS = {unit: unit for unit in _SPELLINGS} | {
    word + plural: unit
    for unit, words in _SPELLINGS.items()
    for word in words.split()
    for plural in ("", "s")
}


@lru_cache(256)  # columns of text repeat a few words
def snake(name: str) -> str:
    """`RightHand Pos.X` as `right_hand_pos_x`."""
    if not name.isascii():
        from unicodedata import normalize

        name = normalize("NFKC", name)  # macOS and Windows spell an accent differently
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()


def unit_named(word: str) -> str | None:
    return _UNITS.get(word.strip().lower())


def split_unit(header: str) -> tuple[str, str | None]:
    """`Pos X (mm)` and `pos_x_mm` as ("pos_x", "mm")."""
    name = snake(header.replace("°", " deg"))
    stem, _, last = name.rpartition("_")
    unit = unit_named(last)
    return (stem.removesuffix("_in"), unit) if stem and unit else (name, None)


def marker_names(labels: Sequence[str | None]) -> list[str]:
    """A different name for each, without the subject of `Subject:Tip` where that can be spared.

    It is "" for None and, beside labelled markers, for unlabelled ones such as `*12`.
    """
    if any(label and label[0] != "*" for label in labels):
        labels = [None if label and label[0] == "*" else label for label in labels]
    short = [snake((label or "").rpartition(":")[2]) for label in labels]
    uses = Counter(short)
    names = [
        name if uses[name] == 1 else snake(label or "") for name, label in zip(short, labels, strict=True)
    ]
    uses = Counter(names)
    return [
        "" if label is None else name if name and uses[name] == 1 else f"{name or 'marker'}_{i + 1}"
        for i, (name, label) in enumerate(zip(names, labels, strict=True))
    ]


def listed(headers: Sequence[str], columns: Iterable[int]) -> str:
    """Columns as a message names them."""
    return ", ".join(headers[column] or f"column {column + 1}" for column in columns)


def shown(cell: str) -> str:
    """A cell as a message quotes it. A long one keeps its end, where a path has the file's name."""
    return repr(cell if len(cell) <= 80 else f"{cell[:17]}...{cell[-60:]}")
