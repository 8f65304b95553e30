"""Results as Markdown, ready for docs/performance.md."""

from collections.abc import Iterable, Sequence


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    cells = [list(header), *map(list, rows)]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header))]
    cells.insert(1, ["-" * width for width in widths])
    lines = ("| " + " | ".join(map(str.ljust, row, widths, strict=True)) + " |" for row in cells)
    print(f"### {title}\n", *lines, sep="\n", end="\n\n", flush=True)


def figure(value: float) -> str:
    """About three digits, and never an exponent."""
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def times(ratio: float) -> str:
    return f"{figure(ratio)}x"
