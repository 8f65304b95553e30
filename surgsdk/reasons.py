"""Why a recording is refused. It stands apart from errors.py, since an enum would slow every start-up."""

from enum import StrEnum, auto


class Reason(StrEnum):
    """Why a recording was refused. Each equals the runtime's name for it, such as "too_short"."""

    TOO_SHORT = auto()
    NOT_MOVING = auto()
    TRACKING_LOST = auto()
    IMPLAUSIBLE_UNITS = auto()
    IMPLAUSIBLE_TIMING = auto()
    UNFAMILIAR_MOTION = auto()
    ROUNDED_POSITIONS = auto()
    NO_CONTACT = auto()
