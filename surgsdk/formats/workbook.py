"""Excel workbooks, as CSV, so that one reader serves both."""

import csv
import io
import zipfile
from collections.abc import Callable

from surgsdk.errors import Error, needs_extra
from surgsdk.formats.limits import MAX_COLUMNS, MAX_ROWS, too_large, unpacked_limit
from surgsdk.formats.others import SLICER_BUNDLE, read_by_library


def worksheet(data: bytes, max_bytes: int, is_wanted: Callable[[str], object]) -> str:
    """The first that `is_wanted`, or else the first."""
    first = ""
    with read_by_library("an Excel workbook", "If it is another zip archive, unpack it."):
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if any(part.filename.endswith(".mrml") for part in parts):
            raise Error(SLICER_BUNDLE)
        if sum(part.file_size for part in parts) > unpacked_limit(len(data), max_bytes):
            raise too_large(max_bytes)
        with needs_extra("excel"):
            import openpyxl
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            writer = csv.writer(text := io.StringIO(), lineterminator="\n")
            sheet.reset_dimensions()  # some programs write wrong ones
            for number, row in enumerate(sheet.values):
                if number > MAX_ROWS or len(row) > MAX_COLUMNS or text.tell() > max_bytes:
                    raise Error(f"is past the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS} columns.")
                writer.writerow(row)
            if (content := text.getvalue()).strip(',"\n'):
                if is_wanted(content):
                    return content
                first = first or content
    if not first:
        raise Error("is empty.")
    return first
