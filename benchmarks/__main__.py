"""python -m benchmarks [SUITE...]: speed and size beside the general runtimes, as Markdown tables."""

import multiprocessing
import os
from pathlib import Path

import click

from benchmarks.speed import ROOT, machine, suites
from benchmarks.speed.workloads import HEADLINE, SWEEP

NETWORK_SUITES = ("warm", "cold", "avx-vnni", "avx2", "sweep")
DEFAULT_MODEL_SUITES = ("job", "procedure", "default-network", "training", "evaluation")
SUITES = (*NETWORK_SUITES, *DEFAULT_MODEL_SUITES, "overhead", "threads", "startup", "reading", "archive")


@click.command(context_settings={"show_default": True})
@click.argument("names", metavar="[SUITE]...", nargs=-1, type=click.Choice(SUITES))
@click.option(
    "--workload", "-w", "only", multiple=True, type=click.Choice([*HEADLINE, *SWEEP]), help="Only this."
)
@click.option("--rounds", default=20, type=click.IntRange(1), help="Turns of 10 ms for each contender.")
@click.option(
    "--chart", type=click.Path(path_type=Path), help="Where the chart goes; in a full run, docs/images."
)
def main(names: tuple[str, ...], only: tuple[str, ...], rounds: int, chart: Path | None) -> None:
    """Runs the suites named, or all of them. It needs Linux, a C compiler and an otherwise idle machine."""
    if not (names or only or chart):
        chart = ROOT / "docs/images/speed.svg"
    # Otherwise glibc hands the peers' large buffers back after each call, and they pay in page faults.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(32 << 20), MALLOC_TRIM_THRESHOLD_=str(1 << 30))
    print(machine.describe(), end="\n\n", flush=True)
    for name in names or (NETWORK_SUITES if only else SUITES):
        settings = suites.Settings(only, rounds, chart)
        process = multiprocessing.get_context("spawn").Process(target=suites.run, args=(name, settings))
        process.start()
        process.join()
        if process.exitcode:
            raise click.ClickException(f"The {name} suite failed.")


if __name__ == "__main__":
    main()
