"""Cells that hold a whole vector, as Unity's (0.19, 1.37, -6.92) or Unreal's X=19.0 Y=137.0 Z=-692.0."""

import re

COMMAS_FOR_BOTH = (
    "commas serve as both the separator and the decimal mark, so the numbers cannot be told apart. "
    "Record again with CultureInfo.InvariantCulture, or with ; as the separator."
)

_VALUE = r"=[-+]?(?:\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?|nan|inf)"
_UNREAL = (
    rf"X{_VALUE}[ ,]+Y{_VALUE}[ ,]+Z{_VALUE}(?:[ ,]+W{_VALUE})?"
    rf"|P(?:itch)?{_VALUE}[ ,]+Y(?:aw)?{_VALUE}[ ,]+R(?:oll)?{_VALUE}"
)
# Patterns are compiled on first use, which most files spare.
_VECTOR = rf'"?(?:\(?({_UNREAL})\)?|\(([-+.\w ]{{1,40}},[-+.,\w ]{{1,200}})\))"?'


def may_have_vectors(line: str) -> bool:
    return "(" in line or "=" in line


def has_vectors(line: str) -> bool:
    return may_have_vectors(line) and bool(re.search(_VECTOR, line))


def is_unreal(line: str) -> bool:
    return "=" in line and bool(re.search(_UNREAL, line))


def open_vectors(text: str, separator: str) -> str:
    """Gives each component a cell of its own."""
    if not may_have_vectors(text):
        return text
    return re.sub(_VECTOR, lambda vector: separator.join(_components(vector)), text)


def marked(line: str) -> str:
    """With \\0 and the names of its components in place of each vector."""

    def mark(vector: re.Match[str]) -> str:
        # Both engines print a quaternion as x, y, z, w.
        is_rotator = vector[1] and vector[1].startswith("P")
        return "\0" + ("pitch:yaw:roll" if is_rotator else ":".join("xyzw56789"[: len(_components(vector))]))

    return re.sub(_VECTOR, mark, line) if may_have_vectors(line) else line


def name_components(
    names: list[str],
    cells: list[str],
) -> list[str]:
    """The header's names, with one for each component. `cells` are a row's, `marked`."""
    if len(cells) < len(names):
        return names  # the header already names each component
    pairs = zip(names, cells, strict=False)
    return [
        f"{name} {part}".strip()
        for name, cell in pairs
        for part in (cell[1:].split(":") if cell[:1] == "\0" else [""])
    ]


def _components(vector: re.Match[str]) -> list[str]:
    if vector[1]:
        return [value[1:] for value in re.findall(_VALUE, vector[1])]
    return vector[2].split(", " if ", " in vector[2] else ",")
