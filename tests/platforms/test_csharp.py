"""C# under Mono, with the real library."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import surgsdk
from platforms import motions, unity
from platforms.tools import HERE, INCISION, MODEL, ROOT, cli, need, need_on_x86, run, train
from surgsdk.formats import write_csv
from surgsdk.simulate import simulate_cohort

CHECKS = [
    f"{source.stem}.{name}"
    for source in sorted([*(HERE / "csharp/checks").glob("*.cs"), *(unity.PACKAGE / "Tests").rglob("*.cs")])
    for name in re.findall(r"\[Test\]\s+public (?:static )?void (\w+)", source.read_text())
]


def scores_from_the_cli(paths, model):
    return [row["score"] for row in json.loads(cli("score", *paths, "--model", model, "--format", "json"))]


@pytest.mark.parametrize("check", CHECKS)
def test_csharp(csharp, check):
    csharp(check)


def test_csharp_gets_pythons_answers(csharp):
    scorer, cut = surgsdk.Scorer.load(MODEL), motions.as_pushed(motions.cut(0))
    result, found = scorer.score(cut), csharp("Answers.Everything")
    close = {"abs": 1e-4, "rel": 1e-4}
    assert found["summary"] == approx(
        [result.score, *result.interval, result.entropy, result.uncertainty], **close
    )
    assert found["probabilities"] == approx(result.probabilities, **close)
    assert found["variance"] == approx(result.variance, rel=1e-2)
    assert found["windows"] == approx(result.window_scores, **close)
    assert found["reseeded"] == approx(scorer.score(cut, passes=7, seed=2**40).score, **close)
    assert found["moments"] == approx(np.array(scorer.explain(cut)), **close)
    # Python leaves out the last metric, coordination, which one tool cannot have.
    assert found["metrics"][:-1] == approx(list(surgsdk.metrics(cut)["tool"].values()), **close)
    assert found["metricNames"][:-1] == list(surgsdk.metrics(cut)["tool"])
    assert np.transpose(found["experts"])[:-1] == approx(np.array(list(scorer.expert_range["tool"].values())))
    assert (found["tools"], found["extras"], found["calibrated"]) == (["tool"], [], result.calibrated)
    assert found["version"] == json.loads((unity.PACKAGE / "package.json").read_text())["version"]


def test_the_bare_network_gives_pythons_output(csharp, tmp_path):
    scorer = surgsdk.Scorer.load(MODEL)
    windows = np.concatenate([scorer.windows(motions.cut(index))[:1] for index in range(3)])
    windows.tofile(tmp_path / "windows")
    found = csharp("Answers.Prediction", "windows", *windows.shape[:2])
    assert np.array_equal(found, np.reshape(scorer.predict(windows, passes=20, seed=3), (2, -1)))


@pytest.mark.parametrize("engine", motions.ENGINES)
def test_the_same_motion_in_each_engines_axes_gets_the_same_score(csharp, engine):
    expected = surgsdk.Scorer.load(MODEL).score(motions.as_pushed(motions.cut(0))).score
    assert csharp("Answers.ScoreIn", engine) == approx(expected, abs=0.01)


def test_a_90_hz_game_loop_gets_pythons_score_and_so_does_its_recording(csharp, tmp_path):
    cuts = [motions.cut(index) for index in range(motions.CUTS)]
    for index, cut in enumerate(cuts):
        motions.frames(cut, "unity").tofile(tmp_path / f"{index}.frames")
    actions = csharp("Answers.Recorded", tmp_path, MODEL)
    scorer = surgsdk.Scorer.load(MODEL)
    for action, cut in zip(actions, map(motions.as_pushed, cuts), strict=True):
        assert action["score"] == approx(scorer.score(cut).score, abs=1e-3)
        recorded = surgsdk.read(action["path"])
        assert (recorded.axes, recorded.notes) == ("openxr", ())
        assert np.array_equal(recorded.valid, cut.valid)
        assert np.array_equal(recorded.position[cut.valid].astype("f4"), cut.position[cut.valid])
        assert np.array_equal(recorded.time, recorded.time[0] + cut.time)
        assert scorer.score(recorded).score == approx(action["score"], abs=1e-5)


def test_what_the_recorder_writes_trains_a_model_that_scores_alike_in_the_game_and_the_cli(csharp, tmp_path):
    cohort = simulate_cohort(participants=6, cuts_each=4, seed=1)
    for index, (_, cut) in enumerate(cohort):
        motions.frames(cut.trajectory, "unity").tofile(tmp_path / f"{index:02}.frames")
    recorded = csharp("Answers.Recorded", tmp_path, "")
    assert {action["reason"] for action in recorded} == {"no_model"}
    paths = [action["path"] for action in recorded]
    model = train(
        [(path, name, cut.score) for path, (name, cut) in zip(paths, cohort, strict=True)], tmp_path
    )

    in_game = [action["score"] for action in csharp("Answers.Recorded", tmp_path, model)]
    assert in_game == approx(scores_from_the_cli(paths, model), abs=0.006)  # which rounds
    assert np.corrcoef(in_game, [cut.score for _, cut in cohort])[0, 1] > 0.7


def test_the_automatic_mode_finds_scores_and_saves_each_attempt_with_its_line(csharp, tmp_path):
    session = motions.session()
    motions.frames(session, "unity").tofile(tmp_path / "session")
    place, rotation = motions.LINE.frames(np.linspace(0, motions.LINE.length, len(session.target.path)))
    motions.frames(surgsdk.Trajectory(np.arange(len(place)), place, rotation), "unity").tofile(
        tmp_path / "line"
    )
    found = csharp("TargetChecks.Session", "session", "line")
    scorer, attempts = surgsdk.Scorer.load(INCISION), surgsdk.split(session).attempts
    assert len(found) == len(attempts) == 3
    for action, attempt in zip(found, attempts, strict=True):
        assert action["score"] == approx(scorer.score(attempt).score, abs=0.02)
        assert action["score"] == approx(scorer.score(action["path"]).score, abs=1e-3)
        assert action["coverage"] == approx(surgsdk.metrics(attempt)["tool"]["coverage"], abs=1e-3)


def test_tools_and_channels_are_matched_to_the_model_by_name(csharp, tmp_path):
    rows = []
    for index, (participant, cut) in enumerate(simulate_cohort(participants=5, cuts_each=4, seed=2)):
        left = cut.trajectory
        right = surgsdk.Trajectory(left.time, 0.5 * left.position[::-1], left.rotation[::-1])
        poses = [np.hstack([getattr(left, part), getattr(right, part)]) for part in ("position", "rotation")]
        trigger = {"trigger": np.arange(len(left)) % 64 / 64}
        both = surgsdk.Trajectory(left.time, *poses, None, ["left_hand", "right_hand"], trigger, "openxr")
        write_csv(both, tmp_path / f"{index}.csv")
        rows.append((f"{index}.csv", participant, cut.score))
    model = train(rows, tmp_path)
    motions.frames(left, "unity").tofile(tmp_path / "left")
    motions.frames(right, "unity").tofile(tmp_path / "right")

    action = csharp("Answers.TwoHanded", "left", "right", model, "Trigger")
    scorer = surgsdk.Scorer.load(model)
    assert action["score"] == approx(scorer.score(both).score, abs=0.02)
    assert action["score"] == approx(scorer.score(action["path"]).score, abs=1e-5)
    assert list(surgsdk.read(action["path"]).extras) == ["größe_roh", "trigger"]
    assert "extra channel trigger" in csharp("Answers.TwoHanded", "left", "right", model, "grip")["message"]


def test_a_library_of_another_version_is_a_readable_error(csharp, tmp_path):
    need("cc")
    (tmp_path / "newer.c").write_text("unsigned surgsdk_abi_version(void) { return 99; }")
    run("cc", "-shared", "-o", "libsurgsdk.so", "newer.c", cwd=tmp_path)
    found = csharp("Answers.WithoutAUsableLibrary", libraries=tmp_path)
    assert found["status"] == "VersionMismatch"
    assert found["shown"] == found["message"]
    assert re.search("need version 1 .* has version 99.* restart the editor", found["message"])


def test_a_missing_library_is_a_readable_error(csharp, tmp_path):
    found = csharp("Answers.WithoutAUsableLibrary", libraries=tmp_path)
    assert found["shown"] == found["message"]
    assert "Plugins folder" in found["message"]


def test_the_package_compiles_as_csharp_9_on_net_standard_2_1_like_in_unity(tmp_path, monkeypatch):
    need_on_x86("dotnet")
    monkeypatch.setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")  # so that it needs no ICU
    version, home = re.findall(r"(\S+) \[(.*)\]", run("dotnet", "--list-sdks"))[-1]
    standard = next(Path(home).parent.glob("packs/NETStandard.Library.Ref/2.1.*/ref/*/netstandard.dll"))
    roslyn = ["dotnet", f"{home}/{version}/Roslyn/bincore/csc.dll", "-nostdlib", f"-r:{standard}"]
    assert len(unity.compile_package([*roslyn, "-langversion:9", "-warnaserror"], tmp_path)) == 6


def test_the_package_compiles_without_the_input_system(tmp_path):
    need("mcs")
    unity.compile_package(unity.MCS, tmp_path, optional_packages=False)
    assert b"TrackedDevice" not in (tmp_path / "SurgSdk.Engine.dll").read_bytes()


def test_the_manuals_examples_compile(checks_program, tmp_path):
    component, core = re.findall(r"```csharp\n(.*?)```", (ROOT / "docs/unity.md").read_text(), re.DOTALL)
    arguments = "double seconds, float x, float y, float z, float qx, float qy, float qz, float qw"
    source = f"using System;\n{component}\nclass Core {{ void Use({arguments}) {{ {core} }} }}"
    (tmp_path / "Manual.cs").write_text(source)
    references = [f"-r:{assembly}" for assembly in checks_program.parent.glob("*.dll")]
    run(*unity.MCS, "-t:library", *references, "Manual.cs", cwd=tmp_path)
