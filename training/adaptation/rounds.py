"""The two recipes' rounds of labelling the target and retraining."""

import math
from dataclasses import dataclass, replace

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float64, Int64
from surgsdk.model import codec, layers
from surgsdk.model.file import Model
from surgsdk.model.inputs import MEASURES, STROKE
from surgsdk.output.progress import track
from surgsdk.training import families
from surgsdk.training.adaptation.journal import Journal, Round
from surgsdk.training.adaptation.settings import Settings
from surgsdk.training.adaptation.teacher import Opinion, stretched
from surgsdk.training.data.dataset import Dataset
from surgsdk.training.options import Options
from surgsdk.training.predictions import expected_score

_EPOCHS_PER_PAPER_ROUND = 10
_SOURCE_WEIGHT = 0.25  # of a rated recording, where one of the target has 1
# That the teacher is right and the model wrong, before their errors on the source are compared. A network is
# the easier thrown by new people, and no fit to a few people has been seen to beat a procedure's prior.
_ODDS_AGAINST = {"network": 3, "stroke": 2, "procedure": 0.2}
_MOST_EVIDENCE = 4  # in people, beyond the first two, on whom the model's error was measured
# A network goes on for about this many windows, within these epochs.
_WINDOWS, _EPOCHS = 25_000, (5, 60)
# A model has collapsed when it puts this share of the target in one class, and the teacher agrees on less than that.
_NEARLY_ALL, _NOT_NEARLY_ALL = 0.95, 0.7


@dataclass(frozen=True)
class Job:
    source: Dataset
    target: Dataset
    opinion: Opinion
    options: Options
    settings: Settings


@dataclass(frozen=True)
class Verdicts:
    """What a model says of each target recording."""

    probabilities: Float64
    uncertainties: Float64

    @property
    def classes(self) -> Int64:
        return np.asarray(self.probabilities.argmax(1))

    def is_collapsed(self, job: Job) -> bool:
        """A group that really is all of one class is no collapse, so the teacher must disagree too."""
        counts, top = np.bincount(self.classes), self.probabilities.shape[1] - 1
        expected, middle, common = job.opinion.ratings, job.source.ratings.mean(), counts.argmax()
        agrees = (np.rint(expected * top) == common) | ((expected > middle) == (common / top > middle))
        return bool(counts.max() >= _NEARLY_ALL * len(expected) and agrees.mean() < _NOT_NEARLY_ALL)


def judge(model: Model, job: Job) -> Verdicts:
    """By MC-dropout in the runtime. It is the bare network, so nothing is refused as unfamiliar."""
    network = _runtime.Network(codec.encode(_with_dropout(model.network, job.settings.dropout)))
    own = slice(1 if model.inputs.view in (STROKE, MEASURES) else None)  # the rest are retakes
    moments = [
        network.predict(windows[own], job.settings.passes, job.options.seed) for windows in job.target.windows
    ]
    return Verdicts(
        np.array([mean.mean(0) for mean, _ in moments], float),
        np.array([_runtime.summarise(mean, variance)[2] for mean, variance in moments]),
    )


def learn_from_teacher(model: Model, job: Job, journal: Journal) -> Model:
    """The default recipe: one round, in which every recording gets a label from the teacher and the model."""
    if journal.rounds:
        return model
    verdicts, opinion, share = judge(model, job), job.opinion, _teachers_share(model, job.opinion)
    mixed = share * opinion.ratings + (1 - share) * expected_score(verdicts.probabilities) / 10
    target = replace(job.target, ratings=stretched(mixed, opinion.stretch**share, job.source.ratings))
    source = replace(job.source, weights=job.source.weights * _SOURCE_WEIGHT)
    options = job.options
    if model.provenance.arch:
        source = replace(source, windows=[windows[:1] for windows in source.windows])
        epochs = np.clip(_WINDOWS // sum(map(len, source.windows + target.windows)), *_EPOCHS)
        options = replace(options, epochs=options.epochs or int(epochs))
    student = _retrained(model, source, target, options)
    outcome = ""
    if judge(student, job).is_collapsed(job):
        outcome, student = "collapsed", model
    order = np.argsort(verdicts.uncertainties, kind="stable")
    labels, doubts = 10 * target.ratings[order], verdicts.uncertainties[order]
    journal.record(Round(order.tolist(), labels.tolist(), doubts.tolist(), outcome), student)
    return student


def self_train(model: Model, job: Job, journal: Journal) -> Model:
    """The paper's recipe: the k most certain recordings join the training set, each with its likeliest class."""
    settings = job.settings
    labels = np.full(len(job.target), np.nan)
    for done in journal.rounds:
        labels[done.recordings] = done.labels
    needed = math.ceil(len(labels) / settings.k)
    limit = needed if settings.rounds is None else min(settings.rounds, needed)
    verdicts = judge(model, job)
    for number in track(range(len(journal.rounds), limit), "Self-training", show=job.options.progress):
        if journal.rounds and journal.rounds[-1].outcome:
            break
        left = np.flatnonzero(np.isnan(labels))
        chosen = left[np.argsort(verdicts.uncertainties[left], kind="stable")[: settings.k]]
        labels[chosen] = 10 * verdicts.classes[chosen] / (verdicts.probabilities.shape[1] - 1)
        labelled = replace(job.target, ratings=labels / 10, weights=settings.alpha * job.target.weights)
        epochs = job.options.epochs or _EPOCHS_PER_PAPER_ROUND
        options = replace(job.options, epochs=epochs, seed=job.options.seed + number, progress=False)
        student = _retrained(model, job.source, labelled.where(~np.isnan(labels)), options, settings.penalty)
        before, verdicts = verdicts, judge(student, job)
        outcome = "converged" if np.array_equal(before.classes, verdicts.classes) else ""
        if verdicts.is_collapsed(job):
            outcome, student = "collapsed", model
        model, doubts = student, before.uncertainties[chosen]
        journal.record(Round(chosen.tolist(), labels[chosen].tolist(), doubts.tolist(), outcome), model)
    return model


def _teachers_share(model: Model, opinion: Opinion) -> float:
    """In each label: the greater, the better it did than the model on people of the source who were left out."""
    facts = model.provenance.facts
    kind = "network" if model.provenance.arch else "procedure" if opinion.is_procedure else "stroke"
    odds = _ODDS_AGAINST[kind]
    if error := facts.get("unseen_error"):
        people = facts.get("validation_participants", facts.get("participants", 1))
        odds *= (error / (opinion.error + 1e-9)) ** min(max(people - 2, 0), _MOST_EVIDENCE)
    return odds / (1 + odds)


def _retrained(
    model: Model, rated: Dataset, labelled: Dataset, options: Options, penalty: float | None = None
) -> Model:
    mean = (rated + labelled).weights.mean()
    rated, labelled = (replace(data, weights=data.weights / mean) for data in (rated, labelled))
    fitted = families.retrain(model, rated, labelled, options, penalty)
    return replace(model, network=fitted.network, weights=fitted.weights)


def _with_dropout(network: layers.Network, rate: float | None) -> layers.Network:
    if rate is None:
        return network

    def changed(chain: tuple[layers.Layer, ...]) -> tuple[layers.Layer, ...]:
        return tuple(layers.Dropout(rate) if isinstance(layer, layers.Dropout) else layer for layer in chain)

    return replace(network, branches=tuple(map(changed, network.branches)), head=changed(network.head))
