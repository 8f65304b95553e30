"""Transfer learning: a model for a new task, from an old one and a few rated recordings."""

from collections.abc import Sequence
from dataclasses import replace

from surgsdk.model.file import Model
from surgsdk.training import families
from surgsdk.training.assembly.trained import assemble
from surgsdk.training.data.alignment import restandardised
from surgsdk.training.data.planning import raw
from surgsdk.training.data.screening import screen_examples
from surgsdk.training.examples import Example
from surgsdk.training.options import Options

# In standard deviations. The ratings can teach a smaller change; a larger one would leave the input range.
_USUAL_CHANGE = 2.0


def finetune(model: Model, examples: Sequence[Example], options: Options | None = None) -> Model:
    """The first layers stay as they are. The interval, guards and experts' ranges come from the new examples."""
    options = options or Options()
    families.check(model, [example.trajectory for example in examples], options)
    screened = screen_examples(model.inputs, examples)
    plain = raw(model.inputs)
    windows = [plain.motion(example.trajectory).windows(0) for example in screened.examples]
    inputs = restandardised(model.inputs, model.inputs, windows, _USUAL_CHANGE)
    data = screened.dataset(inputs, options.seed)
    fitted = families.transfer(replace(model, inputs=inputs), data, options)
    old = model.provenance.to_dict()
    origin = {name: old.get(name) for name in ("description", "recordings", "participants")}
    facts = {"recipe": old.get("recipe"), "seed": options.seed, "finetuned_from": origin}
    return assemble(inputs, screened, data, fitted, model.provenance.arch, facts)
