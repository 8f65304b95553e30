"""Trains without some people, then scores them through the exported int8 model."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from threading import Lock
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from surgsdk.arrays import Bool, Float64, Int64
from surgsdk.batch.outcome import Outcome, outcome_of
from surgsdk.batch.workers import ordered_map
from surgsdk.errors import Error, needs_extra
from surgsdk.output.progress import track
from surgsdk.scoring.scorer import Scorer
from surgsdk.sheets import Sheet
from surgsdk.training.evaluation import baselines, paper
from surgsdk.training.evaluation.evaluation import REFUSAL_GUESS, Evaluation, Prediction
from surgsdk.training.evaluation.measures import classes_of_scale
from surgsdk.training.examples import Example
from surgsdk.training.options import Options
from surgsdk.training.train import train

DEFAULT_FOLDS = 8
# The threads of a Dask worker share PyTorch's random generator.
_ONE_FOLD_AT_A_TIME = Lock()


@dataclass(frozen=True)
class _Fold:
    """What one fold's models said of its held-out recordings."""

    outcomes: list[Outcome]
    paper: dict[int, dict[str, Float64]]


def evaluate(
    examples: Sequence[Example],
    options: Options | None = None,
    *,
    by: Literal["participant", "session"] = "participant",
    folds: int | None = None,
    compare: Sequence[int] = (),
    sheet: Sheet | None = None,
    description: str = "",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Evaluation:
    """Cross-validates training with these options.

    Args:
        by: what is held out. "session" is optimistic, as the model has then seen everyone it scores.
        folds: 8 by default, or one for each participant where there are fewer.
        compare: numbers of classes at which to add the cutting paper's table, such as PAPER_CLASSES.
        sheet: where the examples came from, for its class names and its raters' agreement.
        description: what the data are, such as "Simulated cuts", for the page.
        jobs: how many folds run at once; one per core by default.
        scheduler: the address of a Dask cluster that runs them instead.
    """
    names = sheet.class_names if sheet else None
    options = (options or Options()).for_classes(names)
    fold_of = assign_folds(examples, by, folds)
    held_out = [fold_of == fold for fold in range(fold_of.max() + 1)]
    run = partial(_run_fold, examples, replace(options, progress=False, items=False), tuple(compare))
    done = list(track(ordered_map(run, held_out, jobs, scheduler), "Folds", len(held_out), options.progress))

    rated = np.array([10 * example.rating for example in examples])
    known = baselines.features([example.trajectory for example in examples])
    predictions = {}
    for fold, (mask, found) in enumerate(zip(held_out, done, strict=True)):
        simple = {name: baselines.predict(values, rated, mask) for name, values in known.items()}
        blind = baselines.blind_interval(rated[~mask])
        for place, index in enumerate(np.flatnonzero(mask).tolist()):
            example, outcome = examples[index], found.outcomes[place]
            predictions[index] = Prediction(
                file=example.trajectory.source,
                participant=example.participant,
                session=example.session,
                fold=fold,
                rated=float(rated[index]),
                score=outcome.result.score if outcome.result else REFUSAL_GUESS,
                interval=outcome.result.interval if outcome.result else None,
                reason=outcome.reason,
                message=str(outcome.error) if outcome.error else None,
                baselines=_scores_at(place, simple),
                blind_interval=blind,
                paper={classes: _scores_at(place, scores) for classes, scores in found.paper.items()},
            )

    classes = options.classes or classes_of_scale(rated)
    return Evaluation(
        predictions=tuple(predictions[index] for index in range(len(examples))),
        by=by,
        class_names=names if names and len(names) == classes else _scores_as_names(classes),
        agreement=sheet.agreement if sheet else None,
        description=description,
    )


def assign_folds(examples: Sequence[Example], by: str, folds: int | None) -> Int64:
    """Each example's fold: with the names sorted, fold i holds out every n-th from the i-th."""
    if by not in ("participant", "session"):
        raise Error(f'Folds are by "participant" or "session", not {by!r}.')
    labels = [getattr(example, by) for example in examples]
    if None in labels:
        source = examples[labels.index(None)].trajectory.source or "A recording"
        raise Error(f"{source} has no {by}. Holding out by {by} needs one in every row of the sheet.")
    place = {name: index for index, name in enumerate(sorted(set(labels)))}
    if len(place) < 2:
        raise Error(f"Evaluation holds out whole {by}s, so it needs two or more. There is {len(place)}.")
    folds = min(DEFAULT_FOLDS, len(place)) if folds is None else folds
    if not 2 <= folds <= len(place):
        raise Error(f"With {len(place)} {by}s there can be 2 to {len(place)} folds, not {folds}.")
    return np.array([place[label] % folds for label in labels])


def _run_fold(examples: Sequence[Example], options: Options, compare: Sequence[int], mask: Bool) -> _Fold:
    training = [examples[index] for index in np.flatnonzero(~mask).tolist()]
    held_out = [examples[index] for index in np.flatnonzero(mask).tolist()]
    with _alone(uses_torch=bool(compare or options.arch or options.recipe == "paper")):
        try:
            scorer = Scorer.load(train(training, options).to_bytes())
        except Error as error:
            raise Error(
                f"Training on one fold's {len(training)} of the {len(examples)} recordings failed. {error}",
                option=error.option,
            ) from error
        return _Fold(
            [outcome_of(scorer, example.trajectory) for example in held_out],
            {classes: paper.classify(training, held_out, options, classes) for classes in compare},
        )


@contextmanager
def _alone(uses_torch: bool) -> Iterator[None]:
    """Makes a fold's result the same on any worker: it gets one thread, and no other fold runs beside it."""
    with _ONE_FOLD_AT_A_TIME, ExitStack() as limits:
        if uses_torch:
            with needs_extra("neural"):
                import torch
            limits.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        limits.enter_context(threadpool_limits(1))
        yield


def _scores_at(place: int, methods: dict[str, Float64]) -> dict[str, float]:
    return {name: float(np.nan_to_num(scores[place], nan=REFUSAL_GUESS)) for name, scores in methods.items()}


def _scores_as_names(classes: int) -> tuple[str, ...]:
    return tuple(f"{round(score, 1):g}" for score in np.linspace(0, 10, classes))
