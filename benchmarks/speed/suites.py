"""The benchmark's parts. Each runs in a fresh process, and imports the peers only once that is set up."""

import os
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed import native
from benchmarks.speed.workloads import HEADLINE, SWEEP, Workload


@dataclass(frozen=True)
class Settings:
    only: tuple[str, ...]
    rounds: int
    chart: Path | None

    def among(self, workloads: dict[str, Workload]) -> list[Workload]:
        return [workload for name, workload in workloads.items() if name in self.only or not self.only]


def run(suite: str, settings: Settings) -> None:
    if suite not in ("threads", "archive"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    workloads = settings.among(SWEEP if suite == "sweep" else HEADLINE)
    if not workloads:
        return
    if suite in ("avx2", "avx-vnni") and not native.hide_features(avx_vnni_too=suite == "avx2"):
        print(f"Left out {suite}: this system cannot hide CPU features from the peers.\n")
        return

    from benchmarks import archive
    from benchmarks.speed import default_network, jobs, networks, procedures, python_costs, reading, startup

    match suite:
        case "warm":
            races = networks.warm(workloads, settings.rounds)
            if settings.chart:
                from benchmarks.speed.chart import draw

                draw(races, settings.chart)
        case "avx2" | "avx-vnni":
            networks.warm(workloads, settings.rounds // 2 + 1, lower_tiers=False)
        case "cold":
            networks.cold(workloads, settings.rounds)
        case "sweep":
            networks.sweep(workloads, settings.rounds)
        case "job":
            jobs.whole_job(settings.rounds)
        case "procedure":
            procedures.procedure(settings.rounds)
        case "default-network":
            default_network.default_network(settings.rounds)
        case "training":
            from benchmarks.speed import rocket

            rocket.training(settings.rounds)
        case "evaluation":
            from benchmarks.speed import rocket

            rocket.evaluation()
        case "overhead":
            python_costs.overhead(settings.rounds)
        case "threads":
            python_costs.threads(settings.rounds)
        case "startup":
            startup.startup(settings.rounds)
        case "reading":
            reading.reading(settings.rounds)
        case "archive":
            archive.prepare()
            for part in (archive.archive, archive.memory, archive.length):
                part(settings.rounds // 10 + 1)
