"""Cells as numbers, and those that are not as words."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from surgsdk.arrays import Float64, Int32, Int64

# How loggers and spreadsheets write "no value", and truth values.
_SPELLED = dict.fromkeys(
    ("", "-", "na", "n/a", "#n/a", "null", "none", "nan(ind)", "-nan(ind)", "-1.#ind", "1.#qnan", "∞", "-∞"),
    math.nan,
) | {"true": 1.0, "false": 0.0}


class Words(NamedTuple):
    """A column's text, which mostly repeats. For each row, `codes` has an index into `texts`, or -1."""

    codes: Int32
    texts: list[str]

    @classmethod
    def of(cls, cells: Iterable[str | None]) -> Words:
        cells = list(cells)
        texts = [text for text in dict.fromkeys(cells) if text is not None]
        codes: dict[str | None, int] = {None: -1} | {text: code for code, text in enumerate(texts)}
        return cls(np.fromiter(map(codes.__getitem__, cells), np.int32, len(cells)), texts)

    @property
    def rows(self) -> Int64:
        return np.flatnonzero(self.codes >= 0)

    def at(self, row: int | np.integer) -> str | None:
        return self.texts[self.codes[row]] if self.codes[row] >= 0 else None

    def mapped(self, meaning: Callable[[str], float]) -> Float64:
        """For each row, what its text means, or NaN."""
        return np.array([*map(meaning, self.texts), math.nan], np.float64)[self.codes]

    def take(self, rows: Int64) -> Words:
        used, codes = np.unique(np.concatenate([self.codes[rows], [-1]]), return_inverse=True)
        return Words((codes[:-1] - 1).astype(np.int32), [self.texts[code] for code in used[1:].tolist()])


def to_numbers(cells: Sequence[object]) -> tuple[Float64, Words | None]:
    """One column's numbers, with NaN where a cell is empty or holds text, and that text."""
    try:
        return np.fromiter(map(float, cells), np.float64, len(cells)), None  # type: ignore[arg-type]
    except ValueError, TypeError, OverflowError:
        values = np.full(len(cells), np.nan)
        return values, interpret(Words.of(map(str, cells)), values)


def interpret(cells: Words, values: Float64) -> Words | None:
    """Puts the cells that spell a number into `values`, and gives the others."""
    texts = list(map(str.strip, cells.texts))
    numbers = {
        code: n for code, text in enumerate(texts) if ":" not in text and (n := _number(text)) is not None
    }
    if not numbers:
        return Words(cells.codes, texts)
    meanings, is_number = np.zeros(len(texts) + 1), np.zeros(len(texts) + 1, bool)
    meanings[list(numbers)], is_number[list(numbers)] = list(numbers.values()), True
    np.copyto(values, meanings[cells.codes], where=is_number[cells.codes])
    if len(numbers) == len(texts):
        return None
    return Words(np.where(is_number[cells.codes], -1, cells.codes), texts).take(np.arange(len(values)))


def _number(text: str) -> float | None:
    try:
        return _SPELLED[text.lower()] if text.lower() in _SPELLED else float(text.replace("\u2212", "-"))
    except ValueError:
        return None
