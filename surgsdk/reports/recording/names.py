"""What a page calls each tool and extra channel."""

from collections.abc import Mapping

from surgsdk.errors import Error
from surgsdk.model.inputs import Inputs
from surgsdk.motion.episodes import tool_of


def readable_names(inputs: Inputs, given: Mapping[str, str]) -> dict[str, str]:
    """An extra channel that is named after a tool, such as psm1_gripper, follows that tool's given name."""
    own = [*(tool.name for tool in inputs.tools), *inputs.extras]
    if unknown := [name for name in given if name not in own]:
        raise Error(f"There is no {unknown[0]!r} to name. The model has {', '.join(map(repr, own))}.")
    names = {name: _plain(name) for name in own}
    for extra in inputs.extras:
        if (tool := tool_of(extra, inputs)) in given:
            names[extra] = f"{given[tool]}, {extra.removeprefix(tool).replace('_', ' ').strip() or extra}"
    return names | dict(given)


def is_gripper(extra: str) -> bool:
    return any(word in extra.casefold() for word in ("grip", "grasp", "jaw"))


def _plain(name: str) -> str:
    words = f"{name} hand" if name.casefold() in ("left", "right") else name.replace("_", " ")
    return words[:1].upper() + words[1:]
