"""A failure's parts are data, so that no code needs its words."""

import pickle

import pytest
from samples import changed, cut

import surgsdk
from surgsdk import Reason, _runtime
from surgsdk.formats import examine, write_csv


def test_the_reasons_are_the_runtimes_refusals_and_equal_their_names():
    names = {_runtime.status_name(status) for status in range(1000) if _runtime.status_is_refusal(status)}
    assert set(Reason) == names - {"unknown"}


def test_a_bad_line_has_its_file_place_and_cause_apart(tmp_path):
    path = tmp_path / "a: b.csv"
    path.write_text("time,pos_x,pos_y,pos_z\n0,1,1,1\n0.1,oops,1,1\n0.2,1,1,2\n")
    with pytest.raises(surgsdk.Error) as caught:
        surgsdk.read(path)
    error = caught.value
    assert (error.source, error.place, error.option) == (str(path), "line 3", None)
    assert error.cause.startswith("pos_x is 'oops'") and str(error) == f"{path}: line 3: {error.cause}"


def test_a_refusal_names_the_option_that_mends_it_and_survives_pickling():
    with pytest.raises(surgsdk.Refused) as caught:
        surgsdk.Scorer.load("cut").score(changed(cut(), position=1000 * cut().position, source="mm.csv"))
    for refusal in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (refusal.source, refusal.option) == ("mm.csv", "units")
        assert refusal.reason is Reason.IMPLAUSIBLE_UNITS and refusal.reason == "implausible_units"
        assert str(refusal).count("mm.csv") == 1


def test_both_ways_of_reading_mark_the_same_lost_poses(tmp_path):
    position = cut().position.copy()
    position[40:43] = float("nan")
    write_csv(changed(cut(), position=position), path := tmp_path / "gap.csv")
    for trajectory in (surgsdk.read(path), examine(path).trajectory):
        assert (~trajectory.valid).nonzero()[0].tolist() == [40, 41, 42]
