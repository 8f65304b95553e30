import pytest

import surgsdk
from surgsdk.formats import write_csv
from surgsdk.simulate import simulate_cohort


@pytest.fixture
def save(tmp_path):
    def save(content, name="trial.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    return lambda content, **options: surgsdk.read(save(content), **options)


@pytest.fixture(scope="session")
def cuts():
    """Simulated cuts, which the bundled model can score."""
    trajectories = [cut.trajectory for _, cut in simulate_cohort(4, 3, seed=41)]
    for trajectory in trajectories:
        trajectory.axes = "openxr"
    return trajectories


@pytest.fixture
def archive(tmp_path, cuts):
    folder = tmp_path / "archive"
    folder.mkdir()
    for i, trajectory in enumerate(cuts):
        write_csv(trajectory, folder / f"T{i + 1}.csv")
    return folder
