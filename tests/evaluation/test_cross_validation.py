import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from commands import succeed
from reports.pages import Page, browser_complaints

from surgsdk import Error, Scorer, Trajectory
from surgsdk.simulate import simulate_cohort
from surgsdk.training.evaluation import evaluate
from surgsdk.training.evaluation.cross_validation import assign_folds
from surgsdk.training.examples import Example
from surgsdk.training.options import Options
from surgsdk.training.train import train

pytestmark = pytest.mark.slow

TINY_NETWORK = Options(arch="cut", recipe="paper", epochs=1, widths=(4, 4))
STILL = Trajectory(np.arange(200) / 90, np.ones((200, 3)), np.tile([0, 0, 0, 1], (200, 1)), axes="openxr")


@pytest.fixture(scope="module")
def examples():
    cuts = [Example(cut.trajectory, cut.score / 10, who) for who, cut in simulate_cohort(8, 6, seed=1)]
    return [*cuts, Example(STILL, 0.0, "P001")]


@pytest.fixture(scope="module")
def evaluation(examples):
    return evaluate(examples, folds=2, jobs=1)


def named(participants, sessions=None):
    return [Example(STILL, 0, *labels) for labels in zip(participants, sessions or participants, strict=True)]


def test_fold_i_holds_out_every_nth_of_the_sorted_names():
    assert assign_folds(named("EABDCA"), "participant", 3).tolist() == [1, 0, 1, 0, 2, 0]
    assert assign_folds(named("AABB", "2121"), "session", None).tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("given", "by", "folds", "says"),
    [
        (named("AA"), "participant", None, "needs two or more"),
        (named("AB"), "participant", 3, "2 to 2 folds, not 3"),
        (named("AB", ["1", None]), "session", None, "has no session"),
        (named("AB"), "task", None, "not 'task'"),
    ],
)
def test_folds_that_cannot_be_made_are_an_error(given, by, folds, says):
    with pytest.raises(Error, match=says):
        evaluate(given, by=by, folds=folds)


def test_each_score_is_that_of_the_exported_model_of_the_other_people(examples, evaluation):
    even = [example for example in examples if int(example.participant[1:]) % 2 == 0]
    scorer = Scorer.load(train(even).to_bytes())
    first = evaluation.predictions[0]
    assert (first.participant, first.rated) == ("P001", 10 * examples[0].rating)
    assert first.score == pytest.approx(scorer.score(examples[0].trajectory).score, abs=0.02)
    assert first.baselines["mean"] == pytest.approx(10 * np.mean([example.rating for example in even]))


def test_a_persons_own_ratings_never_reach_their_predictions(examples, evaluation):
    flipped = [replace(e, rating=1 - e.rating) if e.participant == "P001" else e for e in examples]
    again = evaluate(flipped, folds=2, jobs=1)
    for before, after in zip(evaluation.predictions, again.predictions, strict=True):
        assert (replace(after, rated=before.rated) == before) == (before.fold == 0)


def test_a_refusal_counts_as_a_guess_of_five(evaluation):
    still = evaluation.predictions[-1]
    assert (still.reason, still.score, still.interval) == ("not_moving", 5, None)


def test_folds_in_parallel_give_the_same_result(examples, evaluation):
    assert evaluate(examples, folds=2, jobs=2) == evaluation


def test_a_cluster_gives_the_same_result_though_a_worker_is_killed_midway(examples, evaluation):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": True}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        ThreadPoolExecutor(1) as background,
    ):
        result = background.submit(evaluate, examples, folds=2, scheduler=cluster.scheduler_address)
        busy = []
        while not busy:
            assert not result.done()
            tasks = list(cluster.scheduler.tasks.values())
            busy = [worker.name for task in tasks if task.dependencies and (worker := task.processing_on)]
            time.sleep(0.002)
        os.kill(cluster.workers[busy[0]].pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        assert result.result() == evaluation


def test_networks_trained_in_one_workers_threads_do_not_disturb_each_other(examples):
    def evaluated(_):
        return evaluate(examples[:24], TINY_NETWORK, folds=2, jobs=1)

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(evaluated, range(2))) == [evaluated(0)] * 2


def test_the_papers_classifiers_tell_apart_two_plain_classes(examples):
    def raised(example, top):
        lift = np.linspace(0, top, len(example.trajectory))[:, None, None] * [0, 1, 0]
        return replace(example, trajectory=Trajectory(example.trajectory.time, lift))

    plain = [replace(raised(e, 1 - 2 * (i % 2)), rating=i % 2) for i, e in enumerate(examples[:24])]
    accuracy = evaluate(plain, TINY_NETWORK, folds=2, compare=[2], jobs=1).paper[2]
    assert list(accuracy) == ["logistic", "knn", "svm", "cnn", "model"]
    assert min(accuracy[name].value for name in ("logistic", "knn", "svm")) > 0.9


def test_the_command_gives_a_table_json_and_a_page(tmp_path):
    succeed("simulate", tmp_path, "--participants", 4, "--sessions", 2, "--cuts", 3)
    common = ["evaluate", tmp_path / "labels.csv", "--scale", 0, 10, "--folds", 2, "--jobs", 1]
    page = tmp_path / "page.html"
    found = json.loads(succeed(*common, "--format", "json", "--output", page, "--description", "Simulated."))
    errors = [abs(row["score"] - row["rated"]) for row in found["predictions"]]
    assert len(errors) == 24
    assert found["methods"]["model"]["mae"]["value"] == pytest.approx(np.mean(errors))
    assert f"Mean error, in points {np.mean(errors):.2f}" in Page(page).text
    assert "The model: Simulated." in Page(page).text
    assert browser_complaints(page) == []
    table = succeed(*common, "--by", "session")
    assert "2 folds by session (optimistic)" in table
    assert "Duration alone" in table
