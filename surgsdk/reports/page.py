"""Fills a template, and writes it as one HTML file that needs nothing else."""

import math
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from surgsdk.errors import Error
from surgsdk.output.replacing import PathLike, check_writable, replacing

MINUS, NOTHING = "\N{MINUS SIGN}", "\N{EN DASH}"


def number(value: float | None, form: str = ".1f") -> str:
    if value is None or math.isnan(value):
        return NOTHING
    text = format(value, form)
    is_zero = not text.strip("+-0.%")
    return text.lstrip("+-") if is_zero else text.replace("-", MINUS)


def figures(value: float) -> str:
    """Three significant figures, with no exponent and at most two decimals."""
    if not math.isfinite(value) or value == 0:
        return number(value, ".0f")
    return number(value, f".{min(2, max(0, 2 - math.floor(math.log10(abs(value)))))}f")


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else number(value, ".3f")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def interval_name(calibrated: bool) -> str:
    """A coverage is promised only where it was measured."""
    return "90% interval" if calibrated else "Uncalibrated interval"


def check_page_path(path: PathLike) -> None:
    """The suffix is required so that a slip cannot put a page in place of a sheet or a recording."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise Error("the output is a web page, so its name must end in .html.", path)
    check_writable(path)


def write_page(template: str, path: PathLike, **values: Any) -> None:
    check_page_path(path)
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number=number, figures=figures, p_value=p_value, counted=counted, interval_name=interval_name
    )
    with replacing(path, "wb") as file:
        # A file's name may hold bytes that are not UTF-8.
        environment.get_template(template).stream(values).dump(file, "utf-8", "backslashreplace")
