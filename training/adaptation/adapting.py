"""From a model, its rated source and an unrated target, to a model for the target."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surgsdk.errors import Error, listing
from surgsdk.model.file import Model
from surgsdk.model.inputs import Inputs
from surgsdk.motion.units import other_units
from surgsdk.training import families
from surgsdk.training.adaptation.journal import Journal
from surgsdk.training.adaptation.rounds import Job, judge, learn_from_teacher, self_train
from surgsdk.training.adaptation.settings import Settings
from surgsdk.training.adaptation.teacher import consult
from surgsdk.training.assembly.adapted import for_target
from surgsdk.training.data.alignment import aligned, zoomed
from surgsdk.training.data.screening import Screened, extents, screen, screen_examples
from surgsdk.training.examples import Example
from surgsdk.training.options import Options
from surgsdk.training.train import train
from surgsdk.trajectory import Trajectory

_FEWEST_RECORDINGS = 5


def adapt(
    model: Model,
    source: Sequence[Example],
    target: Sequence[Trajectory],
    options: Options | None = None,
    settings: Settings | None = None,
    journal: Journal | None = None,
) -> Model:
    """Of `options`, the recipe, epochs, seed, device and progress count; the rest are the model's own."""
    options, settings, journal = options or Options(), settings or Settings(), journal or Journal()
    trajectories = [*(example.trajectory for example in source), *target]
    families.check(model, trajectories, options)
    if families.is_outdated(model):
        retrained = train(source, Options(classes=model.classes, seed=options.seed, items=False))
        model = retrained.described(model.provenance.description)
        families.check(model, trajectories, options)  # it may take other channels than it did
    rated = screen_examples(model.inputs, source)
    zoom = extents(_screen_target(model.inputs, rated, target).outlines)[0] / extents(rated.outlines)[0]
    inputs = zoomed(model.inputs, zoom)
    unrated = _screen_target(inputs, rated, target)
    for reason in rated.skipped + unrated.skipped:
        journal.say(f"Left out {reason}")

    data = rated.dataset(model.inputs, options.seed)
    usable = [example.trajectory for example in unrated.examples]
    opinion = consult(model.inputs, rated.examples, usable, zoom, options.seed)
    windows = rated.raw_windows(model.inputs), unrated.raw_windows(inputs)
    inputs = aligned(inputs, windows[0], data.ratings, windows[1], opinion.level)
    job = Job(data, unrated.dataset(inputs, options.seed), opinion, options, settings)

    names = [each.trajectory.source or f"recording {each.participant}" for each in unrated.examples]
    start = journal.begin(replace(model, inputs=inputs), _fingerprint(model, job), names)
    adapted = (self_train if options.recipe == "paper" else learn_from_teacher)(start, job, journal)
    verdicts = judge(adapted, job)
    if verdicts.is_collapsed(job):
        journal.finish()
        raise Error(
            "The adapted model puts nearly all of the target in one class, though its recordings differ, so it "
            "was not kept. Try the other --recipe, or rate some of the target and use `surgsdk finetune`."
        )
    facts = {
        "recipe": options.recipe,
        "seed": options.seed,
        "rounds": sum(done.outcome != "collapsed" for done in journal.rounds),
        "collapsed": any(done.outcome == "collapsed" for done in journal.rounds),
        "target_level": round(10 * opinion.level, 2),
    }
    finished: Model = for_target(adapted, rated, unrated, verdicts.probabilities, facts)
    return finished


def _screen_target(inputs: Inputs, source: Screened, target: Sequence[Trajectory]) -> Screened:
    """Nobody knows the target's ratings or its people, so each recording stands for a person of its own."""
    if not target:
        raise Error("The target has no recordings.")
    outlines, skipped = screen(inputs, target)
    if len(outlines) < (needed := max(_FEWEST_RECORDINGS, math.ceil(len(target) / 2))):
        summary = (
            f"{len(outlines)} of the target's {len(target)} recordings can be used, and {needed} are needed."
        )
        raise listing(summary, skipped)
    size, step, duration = extents(outlines.values()) / extents(source.outlines)
    if odd := other_units(size, step, duration, same_tracker=False):
        raise listing("The target's motion is unlike the source's.", [odd])
    examples = [Example(target[index], np.nan, f"#{index + 1}") for index in outlines]
    return Screened(examples, list(outlines.values()), skipped)


def _fingerprint(model: Model, job: Job) -> str:
    choices = job.options.recipe, job.options.epochs, job.options.seed, job.settings
    digest = hashlib.sha256(model.to_bytes() + repr((choices, job.source.participants.tolist())).encode())
    digest.update(job.source.ratings.tobytes())
    for windows in job.source.windows + job.target.windows:
        digest.update(windows.tobytes())
    return digest.hexdigest()
