"""python -m benchmarks.engines: the cost of each call through each interface, and of a game's worst frame."""

import os
import runpy
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from benchmarks.engines import calls, cases
from benchmarks.speed import ROOT
from benchmarks.speed.markdown import figure, table
from benchmarks.speed.timing import race
from surgsdk.formats import write_csv

HERE = Path(__file__).parent
CALLS = ("A frame", "`score`", "`explain`", "`pool` of ten")


def build(folder: Path) -> None:
    packer = runpy.run_path(str(ROOT / "bindings/pack_unity.py"))
    sdk = packer["build_sdk"](packer["HOST"])
    os.environ.update(LD_LIBRARY_PATH=str(sdk / "lib"), LC_ALL="C")
    link = [f"-I{sdk}/include", f"-L{sdk}/lib", "-lsurgsdk"]
    subprocess.run(["cc", "-O2", HERE / "calls.c", *link, "-o", folder / "calls"], check=True)
    sources = [
        *HERE.glob("*.cs"),
        *ROOT.glob("bindings/unity/Runtime/*/*.cs"),
        *ROOT.glob("tests/platforms/csharp/stand_in/*.cs"),
        ROOT / "tests/platforms/csharp/checks/Inputs.cs",
    ]
    for name in ("Calls", "Frames"):
        options = ["-langversion:7.2", "-optimize", "-unsafe", f"-main:{name}", f"-out:{folder}/{name}.exe"]
        subprocess.run(["mcs", *options, *sources], check=True)
    web = [sys.executable, ROOT / "bindings/pack_web.py", "--output", folder]
    subprocess.run(web, stdout=sys.stderr, check=True)


def measure(folder: Path, *command: str | Path) -> NDArray[np.float64]:
    return np.loadtxt(subprocess.check_output(command, cwd=folder, text=True).splitlines())


def report_calls(folder: Path, rounds: int) -> None:
    programs = {
        "C": [folder / "calls"],
        "C#": ["mono", folder / "Calls.exe"],
        "JavaScript": ["node", "--no-liftoff", HERE / "calls.mjs", ROOT / "build/web/package"],
    }
    rows, processes = [], {}
    for make in (cases.cut, cases.incisions, cases.procedure):
        scorer, trajectory = case = make()
        home, name = (
            cases.write(case, folder / make.__name__),
            f"{make.__name__}, {trajectory.duration:.0f} s",
        )
        turns = [
            [*(measure(home, *program) for program in programs.values()), calls.measure(case)]
            for _ in range(rounds)
        ]
        scores, *costs = np.median(turns, axis=0).T
        if not np.ptp(scores) < 1e-3:
            raise click.ClickException(f"The interfaces give different scores: {scores}.")
        rows += [[name, call, *map(figure, cost / 1e3)] for call, cost in zip(CALLS, costs, strict=True)]
        write_csv(trajectory, home / "poses.csv")
        verb = ["split", "--output", "attempts"] if scorer.needs_target else ["score", "--model", "model"]
        command = [Path(sys.executable).with_name("surgsdk"), *verb, "poses.csv"]
        processes[f"`{verb[0]}`: {name}"] = partial(
            subprocess.run, command, cwd=home, check=True, capture_output=True
        )
    table("Each call: medians in µs", ["Simulated", "Call", *programs, "Python"], rows)
    whole = [figure(timing.median / 1e3) for timing in race(processes, rounds).values()]
    table("The command line, as a whole process: medians in ms", list(processes), [whole])


def report_frames(folder: Path, actions: int) -> None:
    action, nanoseconds = measure(folder, "mono", "Frames.exe", "cut/model", "cut/frames", str(actions)).T
    print("\n| Main thread at 90 Hz | Frames | Median | 99th percentile | Worst |\n|---|--:|--:|--:|--:|")
    for label, chosen in (("First two actions", (action == 0) | (action == 1)), ("Later ones", action > 1)):
        cells = " | ".join(
            f"{cost / 1000:.1f} µs" for cost in np.percentile(nanoseconds[chosen], [50, 99, 100])
        )
        print(f"| {label} | {chosen.sum()} | {cells} |")
    print(f"\nThe first OnEnable, with loading, the self-test and compiling: {nanoseconds[0] / 1e6:.0f} ms")


@click.command(context_settings={"show_default": True})
@click.option("--rounds", default=3, type=click.IntRange(1), help="Turns that each interface takes.")
@click.option("--actions", default=10, type=click.IntRange(3), help="Actions to play in real time.")
def main(rounds: int, actions: int) -> None:
    """It needs Linux, a C compiler, Mono, Node.js and an otherwise idle machine."""
    with tempfile.TemporaryDirectory() as temporary:
        build(Path(temporary))
        report_calls(Path(temporary), rounds)
        report_frames(Path(temporary), actions)


if __name__ == "__main__":
    main()
