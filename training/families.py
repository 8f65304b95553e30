"""Going on with a trained model, whichever family it belongs to. Only the networks' family imports PyTorch."""

from collections.abc import Sequence

from surgsdk.errors import Error, needs_extra
from surgsdk.model.file import Model
from surgsdk.model.inputs import MEASURES
from surgsdk.model.matching import check_axes, check_rotations, select
from surgsdk.training import costs
from surgsdk.training.data.dataset import Dataset, Fitted
from surgsdk.training.options import Options
from surgsdk.trajectory import Trajectory


def check(model: Model, trajectories: Sequence[Trajectory], options: Options) -> None:
    """Fails now if the model cannot be trained further, or a recording lacks something that it takes."""
    if model.provenance.arch:
        if not model.weights:
            raise Error(
                "The model was written with --strip, so it cannot be trained further. Use the whole one."
            )
        with needs_extra("neural"):
            from surgsdk.training.neural.descent import find_device
        find_device(options.device)
    tools = tuple(tool.name for tool in model.inputs.tools)
    for index, trajectory in enumerate(trajectories):
        try:
            select(trajectory, tools, model.inputs.extras)
            check_rotations(trajectory, tools, [tool.has_rotation for tool in model.inputs.tools])
            check_axes(trajectory, model.inputs.axes_known)
        except Error as error:
            raise error.about(trajectory.source or f"recording {index + 1}") from None


def is_outdated(model: Model) -> bool:
    """Whether it is a default model of format 1, whose random convolutions are scored but no longer fitted."""
    return not model.provenance.arch and model.inputs.view != MEASURES


def retrain(
    model: Model, rated: Dataset, labelled: Dataset, options: Options, penalty: float | None = None
) -> Fitted:
    """With every learned weight free to change, on people's ratings and on a model's labels."""
    if not model.provenance.arch:
        return costs.imitate(model, rated, labelled)
    from surgsdk.training import neural

    return neural.refit(model, rated + labelled, options, penalty)


def transfer(model: Model, data: Dataset, options: Options) -> Fitted:
    """With the first layers frozen, and with scores for people left out."""
    if not model.provenance.arch:
        return costs.transfer(model.inputs, data, options.classes or model.classes, model.network)
    from surgsdk.training import neural

    return neural.transfer(model, data, options)
