"""A report on each of many recordings, and a page that lists them."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from surgsdk.batch.discovery import find_participants, find_recordings, with_targets
from surgsdk.batch.workers import ordered_map
from surgsdk.errors import Error
from surgsdk.formats import ReadOptions, read
from surgsdk.model.caveats import caveats
from surgsdk.output.kinds import PAGE, check_output
from surgsdk.output.progress import track
from surgsdk.output.replacing import PathLike
from surgsdk.reports.page import check_page_path, write_page
from surgsdk.reports.recording.names import readable_names
from surgsdk.reports.recording.report import report
from surgsdk.scoring.level import check_pass_mark
from surgsdk.scoring.result import Result
from surgsdk.scoring.scorer import Scorer


class Entry(NamedTuple):
    """One recording's `page` and `result`, or else the `problem` that it has neither for."""

    name: str
    participant: str
    page: Path
    result: Result | None = None
    outcome: str | None = None
    advice: str = ""
    problem: str = ""


def report_many(
    source: PathLike,
    scorer: Scorer,
    output: PathLike,
    *,
    pass_mark: float | None = None,
    names: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> list[Entry]:
    """Writes a page for each recording of a folder or a sheet. One bad recording does not stop the rest.

    An `output` of FILE.html lists them, and they go into FILE_pages. A folder gets an index.html.
    """
    if pass_mark is not None:
        check_pass_mark(pass_mark)
    readable_names(scorer.model.inputs, names or {})
    source, reading = os.fspath(source), reading or ReadOptions()
    targets = dict(with_targets(find_recordings(source), [source], reading.target))
    if not targets:
        raise Error("the sheet lists no recordings.", source)
    participants = {} if Path(source).is_dir() else find_participants([source])
    index = index_of(output)
    if index == Path(output):
        check_page_path(index)
    folder = index.with_name(f"{index.stem}_pages") if index == Path(output) else index.parent
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise Error(f"the pages' folder cannot be made: {error.strerror}.", folder) from error
    work = [
        (file, reading.aimed_at(target), Entry(name, participants.get(file, ""), folder / page))
        for (file, target), (name, page) in zip(targets.items(), _page_names(targets), strict=True)
    ]
    for page_path in [index, *(entry.page for *_, entry in work)]:
        check_output(page_path, PAGE, [source])

    written = ordered_map(partial(_write, scorer, pass_mark, names), work, jobs)
    entries = list(track(written, "Reporting", len(work), progress))
    write_page(
        "index.html",
        index,
        name=Path(source).resolve().name,
        description=scorer.model.provenance.description,
        caveats=caveats(scorer.model),
        calibrated=any(each.result.calibrated for each in entries if each.result),
        pass_mark=pass_mark,
        entries=[
            (each, quote(os.fsencode(each.page.relative_to(index.parent).as_posix()))) for each in entries
        ],
    )
    return entries


def index_of(output: PathLike) -> Path:
    path = Path(output)
    return path / "index.html" if path.is_dir() or not path.suffix else path


def _page_names(files: Iterable[str]) -> Iterable[tuple[str, str]]:
    """Each file's name from the folder that holds them all, and a page's name that no other has."""
    paths = [Path(os.path.abspath(file)) for file in files]  # noqa: PTH100
    common = os.path.commonpath([path.parent for path in paths])
    used = {"index"}
    for path in paths:
        name = path.relative_to(common)
        stem = page = "_".join(name.with_suffix("").parts)[-100:]
        count = 1
        while page.casefold() in used:
            count += 1
            page = f"{stem}_{count}"
        used.add(page.casefold())
        yield name.as_posix(), f"{page}.html"


def _write(
    scorer: Scorer,
    pass_mark: float | None,
    names: Mapping[str, str] | None,
    job: tuple[str, ReadOptions, Entry],
) -> Entry:
    file, reading, entry = job
    try:
        found = report(read(file, reading), scorer, pass_mark=pass_mark, names=names)
    except Error as error:
        entry.page.unlink(missing_ok=True)  # an earlier run's page would pass for this one's
        return entry._replace(problem=error.detail)
    found.save(entry.page)
    advice = "; ".join(each.title for each in found.advice)
    return entry._replace(result=found.result, outcome=found.outcome, advice=advice)
