"""Pages for trainees and researchers. Each is one HTML file that works offline."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from surgsdk.errors import needs_extra

with needs_extra("report"):
    from surgsdk.reports.recording.index import report_many
    from surgsdk.reports.recording.report import Report, report
    from surgsdk.reports.trainees import ClassReport, proficiency

if TYPE_CHECKING:
    from surgsdk.reports.learning.study import Study, study

__all__ = ["ClassReport", "Report", "Study", "proficiency", "report", "report_many", "study"]


def __getattr__(name: str) -> Any:
    """The study's statistics take a second to import, which a trainee's report need not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with needs_extra("report"):
        return getattr(import_module("surgsdk.reports.learning.study"), name)
