"""The bare networks against the peers."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.speed import contenders, native
from benchmarks.speed.checking import checker
from benchmarks.speed.markdown import figure, table, times
from benchmarks.speed.timing import Timing, race
from benchmarks.speed.workloads import Workload
from surgsdk._runtime import TIERS

US = "surgsdk"
_OUR_VARIETY = 8


@dataclass(frozen=True)
class Entry:
    variant: str
    error: float
    timing: Timing


@dataclass(frozen=True)
class Race:
    workload: Workload
    tier: int
    entries: dict[str, Entry]
    peak: float  # multiply-accumulates a microsecond, measured in the same race since clocks drift

    @property
    def best_peer(self) -> str:
        return min((name for name in self.entries if not name.startswith(US)), key=self.median)

    @property
    def lead(self) -> float:
        return self.median(self.best_peer) / self.median(US)

    def median(self, name: str) -> float:
        return self.entries[name].timing.median


class Field:
    """A workload's contenders, loaded and checked."""

    def __init__(self, workload: Workload, lower_tiers: bool = False) -> None:
        self.workload, self.check = workload, checker(workload)
        run, self.tier = contenders.ours(workload)
        self.ours = {US: (TIERS[self.tier], run)}
        for limit in range(self.tier - 1, 1, -1) if lower_tiers else ():
            run, tier = contenders.ours(workload, limit)
            if tier == limit:
                self.ours[f"{US} on {TIERS[tier]}"] = TIERS[tier], run
        self.peers = contenders.peer_variants(workload)

    def race(self, rounds: int, cold: bool = False) -> Race:
        chosen = dict(self.ours)
        for peer, runs in self.peers.items():
            variant = contenders.best_variant(runs, self.workload, cold)
            chosen[peer] = variant, runs[variant]
        errors = {name: self.check(name, run) for name, (_, run) in chosen.items()}
        jobs = {
            name: contenders.as_job(run, self.workload, _OUR_VARIETY if name in self.ours else 1)
            for name, (_, run) in chosen.items()
        }
        multiply = native.peak_job(self.tier)
        timings = race(jobs | {"peak": multiply}, rounds, cold)
        entries = {name: Entry(variant, errors[name], timings[name]) for name, (variant, _) in chosen.items()}
        return Race(self.workload, self.tier, entries, multiply() / timings["peak"].median)


def warm(workloads: Sequence[Workload], rounds: int, lower_tiers: bool = True) -> list[Race]:
    races = [Field(workload, lower_tiers).race(rounds) for workload in workloads]
    rows = _timing_rows(races)
    if races[0].peak:
        rows.append(["The core's peak, GMAC/s", *(figure(race.peak / 1e3) for race in races)])
        shares = (race.workload.macs / race.median(US) / race.peak for race in races)
        rows.append(["Our share of it", *(f"{share:.0%}" for share in shares)])
    table(f"Warm caches, {TIERS[races[0].tier]}: median (p99) in µs", _header(races), rows)
    if lower_tiers:
        forms = [
            [name, *(f"{race.entries[name].variant} ({race.entries[name].error:.3f})" for race in races)]
            for name in races[0].entries
            if not name.startswith(f"{US} on")
        ]
        table("Fastest form (largest difference from PyTorch's probabilities)", _header(races), forms)
    return races


def cold(workloads: Sequence[Workload], rounds: int) -> None:
    races = [Field(workload).race(5 * rounds, cold=True) for workload in workloads]
    compare("Cold caches: median (p99) in µs", races)


def compare(title: str, races: list[Race]) -> None:
    table(title, _header(races), _timing_rows(races))


def sweep(workloads: Sequence[Workload], rounds: int) -> None:
    races = [Field(workload).race(max(3, rounds // 4)) for workload in workloads]
    rows = [
        [
            race.workload.name,
            str(race.workload),
            figure(race.median(US)),
            f"{figure(race.median(race.best_peer))} {race.best_peer}",
            times(race.lead),
        ]
        for race in races
    ]
    table("Other shapes: medians in µs", ["", "Windows x steps x channels", US, "Best peer", "Lead"], rows)


def _header(races: list[Race]) -> list[str]:
    return ["", *(race.workload.name for race in races)]


def _timing_rows(races: list[Race]) -> list[list[str]]:
    def cell(timing: Timing) -> str:
        return f"{figure(timing.median)} ({figure(timing.p99)})"

    rows = [[name, *(cell(race.entries[name].timing) for race in races)] for name in races[0].entries]
    return [*rows, ["**Lead over the best peer**", *(f"**{times(race.lead)}**" for race in races)]]
