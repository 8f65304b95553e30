"""From rated recordings to a model."""

from collections.abc import Sequence

from surgsdk.errors import needs_extra
from surgsdk.model.file import Model
from surgsdk.training.assembly.items import with_items
from surgsdk.training.assembly.trained import assemble
from surgsdk.training.data.planning import plan_inputs, standardised
from surgsdk.training.data.screening import screen_examples
from surgsdk.training.examples import Example
from surgsdk.training.options import Options


def train(examples: Sequence[Example], options: Options | None = None) -> Model:
    """Recordings that cannot be used are left out, and named in the model's `left_out`."""
    options = options or Options()
    inputs = plan_inputs([example.trajectory for example in examples], options)
    screened = screen_examples(inputs, examples)
    inputs = standardised(inputs, screened.raw_windows(inputs))
    data = screened.dataset(inputs, options.seed)
    arch = options.network
    with needs_extra("neural" if arch else "train"):
        if arch:
            from surgsdk.training import neural

            fitted = neural.fit(data, options)
        else:
            from surgsdk.training import costs

            fitted = costs.fit(inputs, data, options.classes)
    model = assemble(inputs, screened, data, fitted, arch, {"recipe": options.recipe, "seed": options.seed})
    return add_items(model, screened.examples, options)


def add_items(model: Model, examples: Sequence[Example], options: Options) -> Model:
    """Items always take the default recipe, whose errors on new people had no part in any choice."""
    if not options.items:
        return model
    return with_items(model, examples, lambda rated: train(rated, Options(seed=options.seed)))
