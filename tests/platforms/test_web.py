"""The npm package, installed from its .tgz, in Node.js."""

import json
import re

import numpy as np
import pytest
from pytest import approx

import surgsdk
from platforms import motions
from platforms.tools import HERE, INCISION, MODEL, ROOT, building, header, run, train
from surgsdk.formats import write_csv
from surgsdk.simulate import simulate_cohort


@pytest.fixture
def javascript(web_project, tmp_path):
    def call(name, model, given):
        (tmp_path / "given.json").write_text(json.dumps(given))
        return json.loads(run("node", "answers.js", name, model, tmp_path / "given.json", cwd=web_project))

    return call


def test_both_tiers_give_the_native_scores_on_100_cuts(javascript):
    found = javascript("scores", MODEL, [motions.as_arguments(cut) for cut in motions.hundred()])
    assert found["wasm-simd"] == found["scalar"]
    motions.assert_native_scores(found["wasm-simd"])


@pytest.mark.parametrize("name", ["auto", "cut", "skill"])
def test_the_bare_network_of_each_stored_model_gives_the_native_bits(javascript, name):
    model = ROOT / f"tests/models/{name}.surgmodel"
    scorer = surgsdk.Scorer.load(model)
    windows = np.concatenate([scorer.windows(motions.cut(0))[:1]] * 2)
    found = javascript("prediction", model, windows.tolist())
    assert np.array_equal(found, np.reshape(scorer.predict(windows, passes=20, seed=3), (2, -1)))


def assert_pythons_answers(found, model, trajectory):
    scorer, close = surgsdk.Scorer.load(model), {"abs": 1e-3, "rel": 1e-3}
    result, theirs, tool = scorer.score(trajectory), found["result"], scorer.tools[-1]
    assert (found["tools"], found["extras"]) == (list(scorer.tools), list(scorer.extras))
    assert [theirs["score"], theirs["low"], theirs["high"]] == approx(
        [result.score, *result.interval], **close
    )
    assert [theirs["entropy"], theirs["calibrated"]] == [approx(result.entropy, **close), result.calibrated]
    assert theirs["probabilities"] == approx(result.probabilities, **close)
    assert theirs["windowScores"] == approx(result.window_scores, **close)
    assert found["reseeded"] == approx(scorer.score(trajectory, passes=7, seed=2**60).score, **close)
    assert found["moments"] == approx(
        np.array([moment[:3] for moment in scorer.explain(trajectory)]), **close
    )
    for name, value in surgsdk.metrics(trajectory)[tool].items():
        assert found["metrics"][name] == approx(value, **close)
        assert (found["experts"]["low"][name], found["experts"]["high"][name]) == scorer.expert_range[tool][
            name
        ]


def test_javascript_gets_pythons_answers(javascript):
    cut = motions.as_pushed(motions.cut(1))
    found = javascript("everything", MODEL, motions.as_arguments(cut))
    assert_pythons_answers(found, MODEL, cut)
    assert found["classNames"] == []


def test_javascript_finds_and_measures_pythons_attempts(javascript):
    session = motions.session()
    target = {"path": session.target.path.tolist(), "normal": session.target.normal.tolist()}
    found = javascript("attempts", INCISION, {"frames": motions.as_arguments(session), "target": target})
    attempts = surgsdk.split(session).attempts
    assert len(found) == len(attempts) == 3
    for theirs, attempt in zip(found, attempts, strict=True):
        assert [theirs["start"], theirs["end"]] == approx(attempt.time[[0, -1]])
        assert theirs["score"] == approx(surgsdk.Scorer.load(INCISION).score(attempt).score, abs=1e-3)
        ours = surgsdk.metrics(attempt)["tool"]
        assert theirs["metrics"] == approx({name: ours[name] for name in theirs["metrics"]}, abs=1e-4)


def test_a_model_of_two_hands_a_channel_and_named_classes(javascript, tmp_path):
    rows = []
    for index, (participant, cut) in enumerate(simulate_cohort(participants=5, cuts_each=4, seed=2)):
        left = cut.trajectory
        position = np.hstack([left.position, 0.5 * left.position[::-1]]).astype("f4")
        rotation = np.hstack([left.rotation, left.rotation[::-1]]).astype("f4")
        trigger = np.arange(len(left)) % 64 / 64
        both = surgsdk.Trajectory(
            left.time, position, rotation, None, ["left", "right"], {"trigger": trigger}, "openxr"
        )
        write_csv(both, tmp_path / f"{index}.csv")
        rows.append((f"{index}.csv", participant, "expert" if cut.score > 5 else "novice"))
    model = train(rows, tmp_path, scale=())
    frames = [
        [time, position[at].tolist(), rotation[at].ravel().tolist(), [True, True], {"trigger": trigger[at]}]
        for at, time in enumerate(both.time)
    ]
    found = javascript("everything", model, frames)
    assert_pythons_answers(found, model, both)
    assert found["classNames"] == ["novice", "expert"]


def test_errors_and_memory(web_project):
    (web_project / "cut.json").write_text(json.dumps(motions.as_arguments(motions.cut(0))))
    print(run("node", "--expose-gc", "package.test.js", cwd=web_project))


def test_the_module_is_small_imports_nothing_and_exports_the_header(web_project):
    package = web_project / "node_modules/surgsdk"
    script = """const compiled = new WebAssembly.Module(fs.readFileSync("src/surgsdk.wasm"));
        JSON.stringify([WebAssembly.Module.imports(compiled), WebAssembly.Module.exports(compiled)])"""
    imports, exports = json.loads(run("node", "--print", script, cwd=package))
    assert imports == []
    assert {entry["name"] for entry in exports} >= set(header.FUNCTIONS) - {"surgsdk_model_load_file"}
    print(size := (package / "src/surgsdk.wasm").stat().st_size, "bytes")
    assert size < 300_000
    assert not [key for key in json.loads((package / "package.json").read_text()) if "ependencies" in key]


def test_the_manuals_example_passes_the_type_checker_and_runs(web_project):
    example = re.findall(r"```js\n(.*?)```", (ROOT / "docs/web.md").read_text(), re.DOTALL)[0]
    cut = json.dumps([frame[:3] for frame in motions.as_arguments(motions.cut(0))])
    (web_project / "manual.mts").write_text(
        f"const frames: [number, number[], number[]][] = {cut};\n{example}"
    )
    options = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node"]
    run(ROOT / "bindings/web/node_modules/.bin/tsc", *options, "manual.mts", cwd=web_project)
    score = float(run("node", "manual.mts", cwd=web_project).split()[0])
    assert score == approx(surgsdk.Scorer.load(MODEL).score(motions.cut(0)).score, abs=0.06)


def test_the_native_tests_of_the_tiers_pass_in_webassembly(web_project):
    with building("web") as build:
        run("cmake", "--preset", "web", "-DSURGSDK_TESTS=ON", cwd=ROOT)
        run("cmake", "--build", build, "--target", "native_tests")
    assert "Status: SUCCESS" in run("node", HERE / "web/wasi.js", build / "tests/native/native_tests")


def test_the_lock_files_record_no_download_addresses():
    for folder in ("bindings/web", "benchmarks/web"):
        assert '"resolved"' not in (ROOT / folder / "package-lock.json").read_text()
