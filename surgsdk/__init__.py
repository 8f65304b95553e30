"""Scores surgical tool motion from 0 to 10, with honest uncertainty."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

try:
    import_module("surgsdk._runtime")
except ModuleNotFoundError:
    # In a checkout's root this folder hides the installed package, which has the compiled runtime.
    __path__ = import_module("pkgutil").extend_path(__path__, __name__)

from surgsdk._runtime import VERSION
from surgsdk.errors import Error, Refused
from surgsdk.scoring.result import Result
from surgsdk.scoring.scorer import Scorer
from surgsdk.scoring.stream import Stream
from surgsdk.trajectory import Trajectory

if TYPE_CHECKING:
    from surgsdk.formats import read
    from surgsdk.linking import get_include, get_library
    from surgsdk.reasons import Reason
    from surgsdk.scoring.level import Decision, Level
    from surgsdk.scoring.metrics import metrics
    from surgsdk.scoring.moments import Moment
    from surgsdk.scoring.splitting import split
    from surgsdk.target import Target

__version__ = VERSION

# Imported on first use, so that a program that only scores starts quickly.
_HOMES = {
    "Decision": "scoring.level",
    "Level": "scoring.level",
    "Moment": "scoring.moments",
    "Reason": "reasons",
    "Target": "target",
    "read": "formats",
    "split": "scoring.splitting",
    "metrics": "scoring.metrics",
    "get_include": "linking",
    "get_library": "linking",
}

__all__ = [
    "Decision",
    "Error",
    "Level",
    "Moment",
    "Reason",
    "Refused",
    "Result",
    "Scorer",
    "Stream",
    "Target",
    "Trajectory",
    "get_include",
    "get_library",
    "metrics",
    "read",
    "split",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'surgsdk' has no attribute {name!r}")
    return getattr(import_module(f"surgsdk.{_HOMES[name]}"), name)
