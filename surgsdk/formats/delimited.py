"""The one reader for tables in text."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from surgsdk import _runtime
from surgsdk.errors import Error
from surgsdk.formats.cells import Words, interpret, to_numbers
from surgsdk.formats.header import Header, find_header, lines_of, split
from surgsdk.formats.limits import MAX_CELLS, MAX_LINE, MAX_ROWS
from surgsdk.formats.names import snake
from surgsdk.formats.table import CUT_OFF, Table, at_places, check_size
from surgsdk.formats.vectors import COMMAS_FOR_BOTH, open_vectors

_CELLS_AT_ONCE = 1 << 16
_COMPARED = 1 << 14  # characters before a last line, against which it is judged whole
_MOST_FAULTS = 1000
_COMMENT = r'"?#(?!N/A|[A-Z/0]+[!?]|##+[",;\t])'  # but not a spreadsheet's #VALUE! or ####


def read_table(text: str, header: Header | None = None) -> Table:
    header = header or find_header(text)
    width, separator = len(header.names), header.separator
    # The rows stay in `text`, from `header.length` on: a copy of a long recording is slow.
    text, was_cut = _whole_lines(text, header)
    if header.has_vectors:
        text = text[: header.length] + open_vectors(text[header.length :], separator)
    has_decimal_commas = _has_decimal_commas(text, header.length, separator)
    parsed = None
    if not has_decimal_commas or (separator != "," and text.find(".", header.length) < 0):
        plain = text.replace(",", ".") if has_decimal_commas else text
        parsed = _runtime.parse_numbers(
            plain, header.lines, separator, width, min(MAX_ROWS, MAX_CELLS // width)
        )
    if parsed is None:
        table = _read_cells(text[header.length :], header, has_decimal_commas)
    else:
        table = Table(
            header.layout, header.names, parsed[0], {}, lambda row: f"line {header.lines + row + 1}"
        )
        for column, (codes, texts, is_plainly_text) in parsed[1].items():
            cells = Words(codes, texts)
            if words := cells if is_plainly_text else interpret(cells, table.values[:, column]):
                if has_decimal_commas:
                    words = Words(words.codes, [text.replace(".", ",") for text in words.texts])
                table.words[column] = words
    table.stated, table.headers = dict(header.stated), header.own
    if was_cut:
        last = text.count("\n") + 1
        table.notes.append(f"line {last} {CUT_OFF}")
    return table


def _whole_lines(text: str, header: Header) -> tuple[str, bool]:
    """The text, less a last row that stops short, and whether there was one."""
    end = len(text) - 1 if text[-2:-1].strip() and text.endswith("\n") else len(text.rstrip())
    start = text.rfind("\n", header.length, end) + 1
    if not start:
        return text, False
    last, is_ended = text[start:].partition("\n")[0], "\n" in text[end:]
    if is_ended and last.count(header.separator) == len(header.names) - 1:
        return text, False
    if not re.match(r'[\s"(]*[-+.]?(\d|$)', last) or len(last) > MAX_LINE:
        return text, False

    def shape(line: str) -> tuple[int, int]:
        cells = split(open_vectors(line, header.separator), header.separator)
        return len(cells), len(cells[-1].strip().lstrip("-")) if cells else 0

    # The first of these is a part of a line, or nothing.
    _, *earlier = text[max(0, header.length - 1, start - _COMPARED - len(last)) : start].split("\n")
    shapes = [shape(line) for line in earlier if line.strip(f'" {header.separator}')]
    cells, letters = shape(last)
    # Without a line end, 0.7 may be the start of 0.7071: it is, if no earlier row ends so briefly.
    is_brief = not is_ended and len(shapes) > 2 and (cells, letters) < min(shapes)
    return (
        (text[:start], True)
        if (cells < len(header.names) and cells not in header.short_widths) or is_brief
        else (text, False)
    )


def _has_decimal_commas(text: str, start: int, separator: str) -> bool:
    if separator != ",":
        return text.find(",", start) >= 0 and text.count(",", start) > text.count(".", start)
    if text.find('"', start) < 0:
        return False
    return sum(1 for _ in re.finditer(r'"-?\d+,\d[-+\dEe]*"', text)) > text.count(".", start)


def _read_cells(body: str, header: Header, has_decimal_commas: bool) -> Table:
    """The general path, for blank rows, comments, irregular quotes and faults."""
    width = len(header.names)
    check_size(body.count("\n"), width)
    numbers = array("l")
    table = Table(header.layout, header.names, np.empty((0, width)), {}, lambda row: f"line {numbers[row]}")
    faults: dict[str, list[int]] = defaultdict(list)
    rows = _rows(body, header, faults)
    # Swapped, so that the other mark, which may separate thousands, is never taken for a decimal point.
    marks = str.maketrans(",.", ".,")
    blocks = [table.values]
    written: dict[int, dict[int, str]] = defaultdict(dict)
    while block := list(islice(rows, _CELLS_AT_ONCE // width)):
        columns = []
        for column, cells in enumerate(zip(*(cells for _, cells in block), strict=True)):
            swapped = [cell.translate(marks) for cell in cells] if has_decimal_commas else cells
            values, words = to_numbers(swapped)
            columns.append(values)
            if words:
                written[column] |= {len(numbers) + i: cells[i].strip() for i in words.rows.tolist()}
        blocks.append(np.column_stack(columns))
        numbers.extend(number for number, _ in block)
    table.values = np.concatenate(blocks)
    table.words = {column: Words.of(map(cells.get, range(len(numbers)))) for column, cells in written.items()}
    for text, lines in faults.items():
        table.problems.append(at_places((f"line {line}" for line in lines[:4]), len(lines), text))
    if faults and sum(map(len, faults.values())) > len(numbers):
        raise table.problems[0]
    return table


def _rows(body: str, header: Header, faults: dict[str, list[int]]) -> Iterator[tuple[int, list[str]]]:
    """Each row of the header's width, with its line number. Other lines go into `faults`."""
    width, separator = len(header.names), header.separator
    names = [snake(name) for name in header.names]
    blanks, is_comment = f'"\n\t \xa0{separator}', re.compile(_COMMENT).match
    for number, line in enumerate(lines_of(body), header.lines + 1):
        if not line.strip(blanks) or is_comment(line):
            continue
        cells = split(line, separator)
        if len(cells) < width and len(cells) in header.short_widths:
            cells += [""] * (width - len(cells))
        if len(cells) < width:
            fault = f"has {len(cells)} cells, but the table has {width} columns. Complete or delete the line."
        elif len(cells) > width and not header.is_open and "".join(cells[width:]).strip():
            fault = _why_too_wide(cells, header)
        elif cells[0][-1:].isalpha() and [snake(cell) for cell in cells[:width]] == names:
            fault = "repeats the header, so the file holds two runs. Put each in a file of its own."
        else:
            yield number, cells[:width]
            continue
        faults[fault].append(number)
        if len(faults[fault]) > _MOST_FAULTS or len(faults) > _MOST_FAULTS:
            text, lines = next(iter(faults.items()))
            raise Error(f"{text} Over {_MOST_FAULTS} lines have faults.", place=f"line {lines[0]}")


def _why_too_wide(cells: list[str], header: Header) -> str:
    if header.separator == "," and not any("." in cell for cell in cells):
        return COMMAS_FOR_BOTH
    return f"has more cells than the table's {len(header.names)} columns. Correct the line or the header."
