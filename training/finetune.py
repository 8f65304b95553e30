"""Transfer learning: a model for a new task, from an old one and a few rated recordings."""

from collections.abc import Sequence
from dataclasses import replace

from surgsdk.model.file import Model
from surgsdk.training import families
from surgsdk.training.assembly.trained import assemble
from surgsdk.training.data.alignment import restandardised
from surgsdk.training.data.screening import screen_examples
from surgsdk.training.examples import Example
from surgsdk.training.options import Options
from surgsdk.training.predictions import expected_score, predict
from surgsdk.training.train import add_items, train

# In standard deviations. The ratings can teach a smaller change; a larger one would leave the input range.
_USUAL_CHANGE = 2.0


def finetune(model: Model, examples: Sequence[Example], options: Options | None = None) -> Model:
    """The first layers stay as they are. The interval, guards and experts' ranges come from the new examples."""
    options = options or Options()
    families.check(model, [example.trajectory for example in examples], options)
    if families.is_outdated(model):
        model = _imitated(model, examples)
    screened = screen_examples(model.inputs, examples)
    inputs = restandardised(model.inputs, model.inputs, screened.raw_windows(model.inputs), _USUAL_CHANGE)
    data = screened.dataset(inputs, options.seed)
    fitted = families.transfer(replace(model, inputs=inputs), data, options)
    old = model.provenance.to_dict()
    origin = {name: old.get(name) for name in ("description", "recordings", "participants")}
    facts = {"recipe": old.get("recipe"), "seed": options.seed, "finetuned_from": origin}
    tuned = assemble(inputs, screened, data, fitted, model.provenance.arch, facts)
    return add_items(tuned, screened.examples, options)


def _imitated(model: Model, examples: Sequence[Example]) -> Model:
    """A model of today's family that scores these recordings as the old one does."""
    usable = screen_examples(model.inputs, examples).examples
    windows = [model.inputs.motion(example.trajectory).windows(0) for example in usable]
    scores = expected_score(predict(model.network, windows)[0]).clip(0, 10)
    labelled = [replace(example, rating=score / 10) for example, score in zip(usable, scores, strict=True)]
    return replace(train(labelled, Options(classes=model.classes, items=False)), provenance=model.provenance)
