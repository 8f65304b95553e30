import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ROOT, changed, cohort, cut, stored_model

import surgsdk
from surgsdk._runtime import TIERS
from surgsdk.formats import write_csv
from surgsdk.model.file import pack, unpack
from surgsdk.model.provenance import Provenance


@pytest.fixture(scope="module", params=["auto", "cut", "skill"])
def scorer(request):
    return surgsdk.Scorer.load(stored_model(request.param))


def test_a_file_a_trajectory_and_a_stream_get_the_same_score(scorer, tmp_path):
    trajectory = cut()
    write_csv(trajectory, tmp_path / "cut.csv")
    pushed, extended = scorer.stream(), scorer.stream()
    for frame in zip(trajectory.time, trajectory.position, trajectory.rotation, strict=True):
        pushed.push(*frame)
    extended.extend(trajectory)
    results = [scorer.score(tmp_path / "cut.csv"), scorer.score(trajectory), pushed.score(), extended.score()]
    assert len({(result.score, result.interval, result.uncertainty) for result in results}) == 1


def test_the_result_follows_the_papers_formulas(scorer):
    result = scorer.score(cut())
    p, v = result.probabilities, result.variance
    assert p.sum() == pytest.approx(1, abs=1e-5)
    assert result.score == pytest.approx(10 * p @ np.arange(len(p)) / (len(p) - 1), abs=1e-4)
    assert result.score == pytest.approx(result.window_scores.mean(), abs=1e-4)
    assert result.entropy == pytest.approx(-(p[p > 0] * np.log(p[p > 0])).sum(), abs=1e-5)
    assert result.uncertainty == pytest.approx(-(v[v > 0] * np.log(v[v > 0])).sum(), abs=1e-5)
    assert result.uncertainty > 0
    assert result.interval[0] < result.score < result.interval[1]


def test_the_bare_network_on_the_windows_gives_the_recordings_probabilities(scorer):
    mean, variance = scorer.predict(scorer.windows(cut()), passes=20)
    result = scorer.score(cut(), passes=20)
    np.testing.assert_allclose(mean.mean(0), result.probabilities, atol=1e-6)
    np.testing.assert_allclose(variance.mean(0), result.variance, atol=1e-6)


def test_a_seed_repeats_and_another_differs(scorer):
    first, again, other = (scorer.score(cut(), seed=seed).score for seed in (1, 1, 2))
    assert first == again != other
    assert not scorer.score(cut(), passes=0).variance.any()


def test_threads_pickles_and_batches_agree_with_single_calls(scorer):
    cuts = [cut(seed) for seed in range(8)]
    alone = [scorer.score(trajectory).score for trajectory in cuts]
    with ThreadPoolExecutor(4) as pool:
        assert [result.score for result in pool.map(scorer.score, cuts * 10)] == alone * 10
    assert [result.score for result in pickle.loads(pickle.dumps(scorer)).score_many(cuts)] == alone


@pytest.mark.parametrize("tier", TIERS[2:])
def test_every_tier_gives_the_scalar_ones_result(scorer, tier):
    scalar, other = (surgsdk.Scorer.load(scorer.model.to_bytes(), max_tier=each) for each in ("scalar", tier))
    assert scalar.tier == "scalar"
    if other.tier != tier:
        pytest.skip(f"this CPU lacks {tier}")
    np.testing.assert_equal(astuple(other.score(cut())), astuple(scalar.score(cut())))


def test_one_bad_file_does_not_stop_a_batch(scorer, tmp_path):
    missing, good = scorer.score_many([tmp_path / "missing.csv", cut()])
    assert isinstance(missing, surgsdk.Error)
    assert "missing.csv" in str(missing)
    assert good.score == scorer.score(cut()).score


def test_a_stream_scores_its_last_seconds_but_never_a_tail_in_place_of_the_whole(scorer):
    trajectory = cut()
    stream = scorer.stream(max_seconds=trajectory.duration + 1)
    for start in (0, 100, 200):
        stream.extend(changed(trajectory, time=trajectory.time + start))
    with pytest.raises(surgsdk.Error):
        stream.score()
    live = stream.score(last_seconds=trajectory.duration + 0.1)
    assert live.score == pytest.approx(scorer.score(trajectory).score, abs=0.01)


def lasting(seconds):
    return changed(cut(), time=np.linspace(0, seconds, len(cut())))


def test_an_action_of_exactly_max_seconds_fits(scorer):
    for seconds in np.arange(300, 320) / 100:
        stream = scorer.stream(max_seconds=seconds)
        stream.extend(lasting(seconds))
        assert stream.score().score == scorer.score(lasting(seconds)).score


def test_whether_a_recording_is_scored_does_not_depend_on_the_one_before():
    for seconds in np.arange(60, 80) / 25:
        scorer = surgsdk.Scorer.load("cut")
        scorer.score(lasting(seconds))  # leaves a stream with room for a quarter more
        longer = lasting(1.25 * seconds)
        assert scorer.score(longer).score == surgsdk.Scorer.load("cut").score(longer).score


ENGINES = {  # OpenXR's right, up and back, as each engine spells them, with its unit
    "unity": (np.diag([1, 1, -1]), 1),
    "unreal": (np.array([[0, 1, 0], [0, 0, 1], [-1, 0, 0]]), 100),
    "ros": (np.array([[0, -1, 0], [0, 0, 1], [-1, 0, 0]]), 1),
}


@pytest.mark.parametrize("engine", ENGINES)
def test_each_engines_axes_give_the_same_score(scorer, engine):
    rotations = pytest.importorskip("scipy.spatial.transform").Rotation
    basis, unit = ENGINES[engine]
    trajectory = cut()
    matrices = basis.T @ rotations.from_quat(trajectory.rotation[:, 0]).as_matrix() @ basis
    stream = scorer.stream(axes=engine)
    stream.extend(
        surgsdk.Trajectory(
            trajectory.time, unit * trajectory.position @ basis, rotations.from_matrix(matrices).as_quat()
        )
    )
    assert stream.score().score == pytest.approx(scorer.score(trajectory).score, abs=0.01)


def test_unknown_axes_need_the_users_word(scorer):
    with pytest.raises(surgsdk.Error, match="--axes"):
        scorer.score(changed(cut(), axes="unknown"))
    stream = scorer.stream(axes="openxr")
    stream.extend(changed(cut(), axes="unknown"))
    assert stream.score().score == scorer.score(cut()).score


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: {"rotation": None}, "rotation"),
        (lambda t: {"time": np.r_[t.time[:50], t.time[50:] - 0.3]}, "frame 51: Time runs backwards"),
        (lambda t: {"time": np.where(t.time == t.time[9], np.nan, t.time)}, "frame 10: .* not a number"),
        (
            lambda t: {
                "position": np.tile(t.position, (1, 2, 1)),
                "rotation": None,
                "valid": None,
                "tools": ["a", "b"],
            },
            r"needs the tools \['tool'\]",
        ),
    ],
)
def test_a_recording_that_does_not_fit_names_the_cause(scorer, change, message):
    with pytest.raises(surgsdk.Error, match=message) as caught:
        scorer.score(changed(cut(), **change(cut())))
    assert not isinstance(caught.value, surgsdk.Refused)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda scorer: scorer.score(cut(), passes=-1), "passes"),
        (lambda scorer: scorer.score(cut(), passes=1.5), "passes"),
        (lambda scorer: scorer.score(cut(), seed=-1), "seed"),
        (lambda scorer: scorer.score(cut(), seed=None), "seed"),
        (lambda scorer: scorer.score(None), "Give a path"),
        (lambda scorer: scorer.score_many("trial.csv"), "a list"),
        (lambda scorer: scorer.score_many(cut()), "a list"),
        (lambda scorer: scorer.windows(cut(), seed=-1), "seed"),
        (lambda scorer: scorer.predict(np.zeros((1, 64, 99))), "shape"),
        (lambda scorer: scorer.predict("windows"), "numbers"),
        (lambda scorer: scorer.predict(scorer.windows(cut()), seed=-1), "seed"),
        (lambda scorer: scorer.stream(max_seconds=-1), "max_seconds"),
        (lambda scorer: scorer.stream(max_seconds=1e9), "max_seconds"),
        (lambda scorer: scorer.stream(max_seconds="60"), "max_seconds"),
        (lambda scorer: scorer.stream(max_seconds=60, max_rate=1e6), "max_rate"),
        (lambda scorer: scorer.stream(axes="blender"), "axes"),
        (lambda scorer: scorer.stream().push(0, [0, 0, 0]), "rotations"),
        (lambda scorer: scorer.stream().push(0, [0, 0], [0, 0, 0, 1]), "one pose"),
        (lambda scorer: scorer.stream().push("now", [0, 0, 0], [0, 0, 0, 1]), "numbers"),
        (lambda scorer: scorer.stream().push(0, [0, 0, 0], [0, 0, 0, 1], extras=[1]), "extra channels"),
        (lambda scorer: scorer.stream().extend("trial.csv"), "Trajectory"),
        (lambda scorer: scorer.stream().score(), "too few frames"),
        (lambda scorer: scorer.stream().score(last_seconds="5"), "last_seconds"),
    ],
)
def test_a_wrong_call_is_a_surgsdk_error_that_names_the_cause(scorer, call, cause):
    with pytest.raises(surgsdk.Error, match=cause):
        call(scorer)


@pytest.mark.parametrize("tools", ["scalpel", np.array(["scalpel"])])
def test_a_lone_tools_name_need_not_be_in_a_list(tools):
    assert repr(changed(cut(), tools=tools).tools) == "('scalpel',)"


def test_a_models_provenance_may_be_emptied_but_not_garbled():
    sections = unpack(stored_model("auto").read_bytes())
    assert surgsdk.Scorer.load(pack(sections | {b"PROV": b""})).model.provenance == Provenance()
    with pytest.raises(surgsdk.Error, match="damaged"):
        surgsdk.Scorer.load(pack(sections | {b"PROV": b"{"})).windows(cut())


@given(st.data())
def test_a_model_with_any_byte_changed_or_cut_short_is_refused(data):
    original = stored_model("cut").read_bytes()
    at = data.draw(st.integers(0, len(original) - 1))
    flipped = bytes([original[at] ^ data.draw(st.integers(1, 255))])
    for damaged in (original[:at], original[:at] + flipped + original[at + 1 :]):
        with pytest.raises(surgsdk.Error, match=r"damaged|not a \.surgmodel|Upgrade"):
            surgsdk.Scorer.load(damaged)


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(surgsdk.Error, match=r"absent\.surgmodel"):
        surgsdk.Scorer.load(tmp_path / "absent.surgmodel")


@pytest.mark.parametrize("folder", [ROOT, ROOT / "tests"])
def test_scoring_works_from_any_folder_and_imports_nothing_heavy(folder):
    program = (
        "import sys; from surgsdk.cli import main; main(['demo'], standalone_mode=False); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=folder, capture_output=True, text=True, check=True
    )
    assert "surgsdk._runtime" in done.stdout.split()
    assert not {"torch", "scipy", "pandas", "surgsdk.training"} & set(done.stdout.split())


@pytest.mark.parametrize("passes", [0, 1, 5])
def test_few_passes_widen_the_interval_to_keep_its_coverage(passes):
    examples = cohort(20, 10, seed=5)
    results = surgsdk.Scorer.load("cut").score_many([example.trajectory for example in examples], passes)
    covered = [
        r.interval[0] <= 10 * e.rating <= r.interval[1] for r, e in zip(results, examples, strict=True)
    ]
    assert np.mean(covered) >= 0.85
    assert not any(result.calibrated for result in results)


def test_a_live_score_is_not_called_calibrated():
    stream = surgsdk.Scorer.load("cut").stream()
    stream.extend(cut())
    assert stream.score().calibrated
    assert not stream.score(last_seconds=cut().duration - 0.1).calibrated
