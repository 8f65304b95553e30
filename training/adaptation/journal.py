"""The record of each round, and what an interrupted run resumes from."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from surgsdk.errors import Error
from surgsdk.model.file import Model, pack, unpack
from surgsdk.output.replacing import replacing
from surgsdk.output.rows import write_csv

_COLUMNS = ("round", "file", "pseudo_label", "uncertainty", "kept")
_JOB, _ROUNDS = b"AJOB", b"ARND"  # sections that only a checkpoint has


@dataclass(frozen=True)
class Round:
    """The target recordings that joined the training set."""

    recordings: list[int]  # their indices
    labels: list[float]  # from 0 to 10
    uncertainties: list[float]
    outcome: str = ""  # "converged" or "collapsed", either of which ends the run; a collapsed round is undone


@dataclass
class Journal:
    """`log` gets a CSV row for each pseudo-label. `checkpoint` is a model file that also lists the rounds."""

    log: Path | None = None
    checkpoint: Path | None = None
    say: Callable[[str], None] = lambda _: None
    rounds: list[Round] = field(default_factory=list, init=False)
    _fingerprint: str = field(default="", init=False)
    _names: Sequence[str] = field(default=(), init=False)

    def begin(self, start: Model, fingerprint: str, names: Sequence[str]) -> Model:
        """The model to go on from: the checkpoint's, if that was left by the very same job."""
        self.rounds, self._fingerprint, self._names = [], fingerprint, names
        if self.checkpoint and self.checkpoint.exists():
            with suppress(Error, OSError):
                saved = Model.from_bytes(data := self.checkpoint.read_bytes())
                if (sections := unpack(data)).get(_JOB) == fingerprint.encode():
                    self.rounds = [Round(**fields) for fields in json.loads(sections[_ROUNDS])]
                    start = replace(start, network=saved.network, weights=saved.weights)
            self.say(
                f"Resuming after round {len(self.rounds)}."
                if self.rounds
                else f"{self.checkpoint} is not from this model, these recordings and these options. Starting afresh."
            )
        self._write_log()
        return start

    def record(self, done: Round, model: Model) -> None:
        self.rounds.append(done)
        if self.checkpoint:
            rounds = json.dumps([asdict(each) for each in self.rounds]).encode()
            with replacing(self.checkpoint, "wb") as file:
                file.write(
                    pack(unpack(model.to_bytes()) | {_JOB: self._fingerprint.encode(), _ROUNDS: rounds})
                )
        self._write_log()
        count = len(done.recordings)
        ending = {
            "converged": " Nothing changed class.",
            "collapsed": " It collapsed into one class: undone.",
        }
        self.say(
            f"Round {len(self.rounds)}: {count} recordings, mean pseudo-label {sum(done.labels) / count:.1f}, "
            f"mean uncertainty {sum(done.uncertainties) / count:.3f}.{ending.get(done.outcome, '')}"
        )

    def finish(self) -> None:
        """Once the adapted model is safely written."""
        if self.checkpoint:
            self.checkpoint.unlink(missing_ok=True)

    def _write_log(self) -> None:
        rows = (
            (number, self._names[index], round(label, 3), round(doubt, 6), int(done.outcome != "collapsed"))
            for number, done in enumerate(self.rounds, 1)
            for index, label, doubt in zip(done.recordings, done.labels, done.uncertainties, strict=True)
        )
        if self.log:
            with replacing(self.log) as file:
                write_csv(file, _COLUMNS, rows)
