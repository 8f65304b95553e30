"""The manual's commands for the paper's experiment, on generated files of JIGSAWS's layout."""

import csv
import re
import shlex

import numpy as np
import pytest
from commands import succeed
from samples import ROOT
from scipy.spatial.transform import Rotation

import surgsdk

pytestmark = pytest.mark.slow

LEVELS = dict(zip("BCDEFGHI", "NIEEINNN", strict=True))


def kinematics(random, level, hertz):
    """Four arms circle for 15 s at 30 Hz. A novice's range wider, and turn more."""
    time = np.arange(450)[:, None] / 30
    reach = {"N": 2.0, "I": 1.2, "E": 1.0}[level] * random.uniform(0.9, 1.1)
    arms = []
    for arm in range(4):
        waves = reach * np.sin(2 * np.pi * (hertz * time + random.uniform(size=6)))
        matrix = Rotation.from_rotvec(0.3 * waves[:, 3:]).as_matrix().reshape(-1, 9)
        arms += [0.1 * arm + 0.02 * waves[:, :3], matrix, np.zeros((len(time), 6)), waves[:, :1]]
    return np.hstack(arms)


def write_task(folder, hertz, random):
    (folder / "kinematics/AllGestures").mkdir(parents=True)
    rows = []
    for surgeon, level in LEVELS.items():
        for repetition in (1, 2, 3):
            name = f"{folder.name}_{surgeon}{repetition:03}"
            np.savetxt(
                folder / f"kinematics/AllGestures/{name}.txt", kinematics(random, level, hertz), "%14.7f"
            )
            rows.append(f"{name}\t\t{level}\t18\t\t3\t3\t3\t3\t3\t3\n")
    (folder / f"meta_file_{folder.name}.txt").write_text("".join(rows))


def test_the_documented_commands_carry_a_model_to_another_task(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    write_task(tmp_path / "Suturing", 0.2, random)
    write_task(tmp_path / "Knot_Tying", 0.3, random)
    manual = (ROOT / "docs/adaptation.md").read_text().split("experiment on JIGSAWS")[1]
    commands = re.findall(r"^surgsdk (.*)", manual.replace("\\\n", ""), re.MULTILINE)
    assert len(commands) == 3
    for command in commands:
        succeed(*shlex.split(command))

    scorer = surgsdk.Scorer.load("knots.surgmodel")
    files = sorted(tmp_path.glob("Knot_Tying/kinematics/AllGestures/*"))
    right = [(scorer.score(file).score < 5) == (LEVELS[file.stem[-4]] == "N") for file in files]
    assert np.mean(right) >= 0.9
    with (tmp_path / "study_tables/recordings.csv").open(encoding="utf-8-sig") as table:
        assert len(list(csv.DictReader(table))) == len(files) == 24
