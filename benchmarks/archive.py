"""python -m benchmarks.archive: whole archives, long recordings and start-up, as in docs/performance.md.

The recordings are simulated, and the first run keeps them under build/bench. It needs Linux and an idle machine.
"""

import csv
import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
import numpy as np

import surgsdk
from benchmarks.speed import CACHE, ROOT, machine, models
from benchmarks.speed.markdown import figure, table, times
from surgsdk.simulate import simulate_cohort

WORK = CACHE / "archive"
MODEL = WORK / "paper.surgmodel"
SURGSDK = str(Path(sys.executable).with_name("surgsdk"))
PEERS = {"onnx_runtime": "ONNX Runtime", "open_vino": "OpenVINO", "litert": "LiteRT"}
READERS = {"pandas": "pandas, NumPy", "loadtxt": "`np.loadtxt`, NumPy"}
PHASES = ("Approach", "Cutting", "Retreat")
MANY, FEW, DISTINCT = 10_000, 1_000, 500
HEADER = "# axes: openxr\ntime,pos_x,pos_y,pos_z,rot_x,rot_y,rot_z,rot_w"
# Every contender gets the compiled modules that an installation has, and the buffering that a shell gives.
ENVIRONMENT = os.environ | {
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": str(WORK / "bytecode"),
    "PYTHONUNBUFFERED": "",
}


def run(*command) -> float:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=ROOT, env=ENVIRONMENT, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode and "could not be scored" not in done.stderr:
        raise click.ClickException(f"{command} failed:\n{done.stderr}")
    return seconds


def medians(jobs: dict, rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a slow spell falls on all."""
    seconds = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    return {name: statistics.median(row[name] for row in seconds) for name in jobs}


def save(path: Path, time, poses) -> None:
    """With the digits that a logger of 32-bit floats writes."""
    np.savetxt(path, np.column_stack([time, poses]), ["%.5f"] + ["%.7g"] * 7, ",", header=HEADER, comments="")


def with_text(path: Path, copy: Path) -> None:
    """The same recording, with a column for the phase of the task, as most Unity logs have."""
    comment, header, *rows = path.read_text().splitlines()
    rows = [f"{row},{PHASES[len(PHASES) * i // len(rows)]}" for i, row in enumerate(rows)]
    copy.write_text("\n".join([comment, f"{header},phase", *rows, ""]))


def prepare() -> None:
    with suppress(surgsdk.Error):  # a model in an older format is made again
        if (WORK / "settings.npz").exists() and surgsdk.Scorer.load(MODEL):
            return
    shutil.rmtree(WORK, ignore_errors=True)
    for count in (MANY, FEW):
        (WORK / str(count)).mkdir(parents=True)
    for i, (_, cut) in enumerate(simulate_cohort(DISTINCT // 10, 10, seed=7)):
        poses = np.hstack([cut.trajectory.position[:, 0], cut.trajectory.rotation[:, 0]])
        save(WORK / "cut.csv", cut.trajectory.time, poses)
        with_text(WORK / "cut.csv", WORK / "text.csv")
        for count in (MANY, FEW):
            for number in range(i, count, DISTINCT):
                shutil.copyfile(
                    WORK / ("text.csv" if i % 2 else "cut.csv"), WORK / str(count) / f"{number:05}.csv"
                )
    for minutes in (6, 60):  # the last cut, there and back again
        rows = np.resize(np.vstack([poses, poses[::-1]]), (minutes * 60 * 120, 7))
        save(WORK / f"{minutes}.csv", np.arange(len(rows)) / 120, rows)
    run(SURGSDK, "simulate", WORK / "training", "--participants", 12, "--sessions", 2, "--cuts", 6)
    recipe = ["--scale", 0, 10, "--arch", "cut", "--recipe", "paper", "--epochs", 12]
    run(SURGSDK, "train", WORK / "training/labels.csv", "--output", MODEL, *recipe)
    export_for_peers()


def export_for_peers() -> None:
    """The model in the fastest form of the fastest peer, and what the script needs beside it."""
    from benchmarks.speed import rewrites, timing
    from benchmarks.speed.peers import litert, onnx_runtime, open_vino
    from surgsdk.training.export.lowering import Sizes, lower
    from surgsdk.training.export.masks import graph_inputs
    from surgsdk.training.export.onnx_graph import OnnxGraph
    from surgsdk.training.export.tflite_graph import TfliteGraph

    scorer = surgsdk.Scorer.load(MODEL)
    network, inputs, passes = scorer.model.network, scorer.model.inputs, scorer.model.scoring.passes
    counts = [len(scorer.windows(WORK / str(FEW) / f"{i:05}.csv")) for i in range(DISTINCT)]

    def feed(count):
        return graph_inputs(network, np.zeros((count, inputs.steps, network.channels), np.float32), passes)

    def file(form, count):
        return lower(network, form[0](int8=form[1]), Sizes(passes, count, inputs.steps))

    onnx = [(rewrites.BatchedOnnx, False), (rewrites.BatchedOnnx, True), (OnnxGraph, True)]
    tflite = [(TfliteGraph, False), (rewrites.PooledTflite, True)]
    usual = statistics.median_low(counts)
    jobs = {
        (peer, form): partial(peer.load(file(form, usual)), *feed(usual).values())
        for peer, forms in ((onnx_runtime, onnx), (open_vino, onnx), (litert, tflite))
        for form in forms
    }
    peer, form = timing.fastest(jobs, False)
    (WORK / "peer").write_text(name := peer.__name__.rpartition(".")[2])
    for count in set(counts):
        (WORK / f"{count}.{name}").write_bytes(file(form, count))
    settings = {name: getattr(inputs, name) for name in ("steps", "rate", "mean", "gain")}
    np.savez(WORK / "settings.npz", masks=feed(max(counts))["mask_0"], **settings)


def score_command(model, count: int, name: str) -> list:
    return [SURGSDK, "score", WORK / str(count), "--model", model, "--output", WORK / f"{name}.out.csv"]


def scores_in(name: str):
    with (WORK / f"{name}.out.csv").open() as file:
        return np.array([float(row["score"] or "nan") for row in csv.DictReader(file)])


def archive(rounds: int) -> None:
    peer = (WORK / "peer").read_text()

    def commands(count):
        script = [sys.executable, "-m", "benchmarks.archive_script", WORK]
        return {
            "paper": score_command(MODEL, count, "paper"),
            "bundled": score_command("cut", count, "bundled"),
            **{name: [*script, name, peer, WORK / str(count), WORK / f"{name}.out.csv"] for name in READERS},
        }

    for command in commands(FEW).values():
        run(*command)  # compiles the modules
    run(*commands(MANY)["bundled"])  # brings the files into the system's cache
    seconds = medians({name: partial(run, *command) for name, command in commands(MANY).items()}, rounds)
    best, ours = min(seconds[name] for name in READERS), scores_in("paper")
    names = {"paper": "`surgsdk score`", "bundled": "`surgsdk score`, bundled model"}
    rows = []
    for name, taken in seconds.items():
        scores = scores_in(name)
        apart = np.nanmean(np.abs(scores - ours)) if name in READERS else 0
        if apart > 0.25 or len(scores) != MANY or np.isnan(scores).mean() > 0.05:
            raise click.ClickException(
                f"{name} does not give the archive's scores: {apart:.2f} points apart."
            )
        label = names.get(name) or f"{READERS[name]} and {PEERS[peer]}"
        note = f"{apart:.2f}" if name in READERS else ""
        rows.append([label, figure(taken), times(best / taken), str(np.isfinite(scores).sum()), note])
    header = ["", "Seconds", "Against the best script", "Scored", "Points from ours"]
    table(f"{MANY:,} files, half with a text column, on {len(os.sched_getaffinity(0))} cores", header, rows)


def memory(_rounds: int) -> None:
    # A process inherits its parent's peak, so a small one starts the command.
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    rows = []
    for count in (FEW, MANY):
        command = [sys.executable, "-c", probe, *score_command(MODEL, count, "paper")]
        rows.append([f"{count:,}", figure(int(subprocess.check_output(command, env=ENVIRONMENT)) / 1024)])
    table("Peak memory of the largest process", ["Files", "MiB"], rows)


def length(rounds: int) -> None:
    models.patient(surgsdk.Scorer.load(MODEL).model).save(patient := WORK / "patient.surgmodel")
    scorer = surgsdk.Scorer.load(patient)

    def in_python(path):
        start = time.perf_counter()
        scorer.score(path)
        return time.perf_counter() - start

    ways = {
        "`surgsdk score`": lambda path: run(SURGSDK, "score", path, "--model", patient),
        "`Scorer.score(path)`, repeated": in_python,
    }
    rows = []
    for name, way in ways.items():
        short, long = medians({n: partial(way, WORK / f"{n}.csv") for n in (6, 60)}, 2 * rounds + 1).values()
        rows.append([name, figure(short * 1e3), figure(long * 1e3), times(long / short)])
    table("One recording at 120 Hz, in milliseconds", ["", "6 minutes", "One hour", "Ratio"], rows)


def start(rounds: int) -> None:
    jobs = {
        '`python -c "import numpy"`': partial(run, sys.executable, "-c", "import numpy"),
        "`surgsdk score` of one file": partial(run, SURGSDK, "score", WORK / "cut.csv", "--model", "cut"),
    }
    seconds = medians(jobs, 7 * rounds)
    rows = [
        [name, figure(taken * 1e3), times(taken / min(seconds.values()))] for name, taken in seconds.items()
    ]
    table("Start-up", ["", "Milliseconds", "Ratio"], rows)


SUITES = {suite.__name__: suite for suite in (archive, memory, length, start)}


@click.command()
@click.argument("names", metavar="[SUITE]...", nargs=-1, type=click.Choice([*SUITES]))
@click.option(
    "--rounds", default=3, type=click.IntRange(0), help="With 0, it only makes the files and the model."
)
def main(names: tuple[str, ...], rounds: int) -> None:
    prepare()
    print(machine.describe(), end="\n\n")
    for name in (names or SUITES) if rounds else ():
        SUITES[name](rounds)


if __name__ == "__main__":
    main()
