"""A procedure's episodes, lettered and in words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from surgsdk.motion.episodes import Episode
from surgsdk.reports.page import figures
from surgsdk.reports.recording.names import is_gripper

# kind: the title, what happened, and the factor to its unit
_WORDS = {
    "path": ("Much travel", "it travelled {} cm", 100),
    "turning": ("Many changes of direction", "its path changed direction by {} full turns", 1 / math.tau),
    "rotation": ("Much wrist rotation", "it rotated through {} degrees", 180 / math.pi),
    "tremor": ("Shaking", "its tremor was {} mm", 1000),
    "travel": ("Much change", "it changed by {} in all", 1),
    "gripping": ("Repeated grasping", "it opened and closed by {} in all", 1),
}


@dataclass(frozen=True)
class Highlight(Episode):
    mark: str
    title: str
    evidence: str


def highlights(episodes: Sequence[Episode], names: Mapping[str, str]) -> list[Highlight]:
    found = []
    for mark, episode in zip(ascii_uppercase, episodes, strict=False):
        title, evidence = _words(episode, names)
        found.append(Highlight(**vars(episode), mark=mark, title=title, evidence=evidence))
    return found


def _words(episode: Episode, names: Mapping[str, str]) -> tuple[str, str]:
    when = f"{episode.start} to {episode.end} s"
    if episode.kind == "hesitation":
        most = max(math.ceil(1000 * episode.value), 1)
        return "A pause", f"From {when} the work almost stopped: no tool travelled more than about {most} mm."
    grips = episode.kind == "travel" and is_gripper(episode.source)
    title, what, factor = _WORDS["gripping" if grips else episode.kind]
    average = "" if episode.kind == "tremor" else f"an average {episode.end - episode.start} s of "
    return title, (
        f"{names[episode.source]}: from {when} {what.format(figures(factor * episode.value))}, "
        f"against {figures(factor * episode.usual)} over {average}this attempt."
    )
