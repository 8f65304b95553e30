"""The default recipe's bare network, against the peers running its export."""

import surgsdk
from benchmarks.speed import networks, trials
from benchmarks.speed.workloads import Trained


def default_network(rounds: int) -> None:
    scorers = {"Bundled cut": surgsdk.Scorer.load("cut"), "Four-arm procedure": trials.scorer()}
    races = [networks.Field(Trained.of(name, scorer.model)).race(rounds) for name, scorer in scorers.items()]
    networks.compare("The default model's network, 50 passes: median (p99) in µs", races)
