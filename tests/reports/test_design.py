import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from surgsdk import Error
from surgsdk.reports.learning.design import arrange
from surgsdk.sheets.session_order import session_order


def sheet(*rows):
    return pd.DataFrame(rows, columns=["participant", "group", "session"])


@pytest.mark.parametrize(
    "order",
    [
        ["1", "2", "10"],
        ["Day 2", "day 9", "Day 10"],
        ["pre", "post"],
        ["Pre-test", "1", "2", "Post-test", "Retention"],
        ["Pre-intervention", "Post-intervention"],
        ["Test (before)", "mid", "Test (after)", "1 month follow-up", "6 months follow-up"],
        ["pretest", "Session 1", "Session 2", "posttest"],
        ["baseline", "week 4", "week 12"],
        ["baseline", "2 weeks", "1 month", "6 months"],
        ["day -7", "day -1", "day 1"],
        ["20/01/2026", "27/01/2026", "03/02/2026"],
        ["12/30/26", "1/2/27"],
        ["01/02/2026", "01/03/2026"],
        ["30 Dec 2026", "2 Jan 2027"],
        ["2026-12-30 00:00:00", "2027-01-02 00:00:00"],
        ["pre", "trial1", "trial2", "post"],
        ["pre", "during", "post"],
        ["first", "second", "third", "fourth"],
        ["First visit", "Second visit"],
        ["winter"],
        ["2026-12-30", "2027-01-02"],
    ],
)
@given(data=st.data())
def test_sessions_take_their_usual_order_however_the_sheet_is_sorted(order, data):
    assert session_order(data.draw(st.permutations(order))) == order


@pytest.mark.parametrize(
    "labels",
    [
        ["winter", "spring"],
        ["01/02/2026", "02/01/2026"],
        ["30/12", "02/01"],
        ["day 5", "week 2"],
        ["pre", "post", "1 month", "6 months"],
        ["pre", "post", "delayed"],
        ["baseline", "month 1", "month 6", "post"],
        ["screening", "baseline"],
        ["post", "final"],
        ["Day 1 pre", "Day 1 post", "Day 2 pre", "Day 2 post"],
        ["1.2", "1.10"],
    ],
)
def test_an_order_that_the_names_leave_open_is_asked_for(labels):
    rows = sheet(*[("P1", None, label) for label in labels])
    with pytest.raises(Error, match="--sessions"):
        arrange(rows)
    assert list(arrange(rows, labels)["session"].cat.categories) == labels


def test_the_sheet_confirms_that_weeks_lie_between_the_tests():
    order = ["pre", "week1", "week2", "post"]
    rows = sheet(("P1", None, "pre"), ("P1", None, "post"), *[("P2", None, label) for label in order])
    assert list(arrange(rows)["session"].cat.categories) == order


@pytest.mark.parametrize("second", [["pre", "post"], ["pre", "post", "1 month", "6 months"]])
def test_a_missed_post_test_does_not_put_the_follow_ups_before_it(second):
    first = [("P1", None, label) for label in ("pre", "1 month", "6 months")]
    with pytest.raises(Error, match="--sessions"):
        arrange(sheet(*first, *[("P2", None, label) for label in second]))


def test_the_user_can_give_the_order_but_not_leave_a_session_out():
    rows = sheet(("P1", None, "b"), ("P1", None, "a"), ("P1", None, "b"))
    arranged = arrange(rows, ["a", "b"])
    assert arranged["trial"].tolist() == [2, 1, 3]
    assert arranged["repetition"].tolist() == [1, 1, 2]
    with pytest.raises(Error, match="each of the sheet's once: b, a"):
        arrange(rows, ["a"])


def test_a_group_given_once_holds_for_all_of_a_persons_rows():
    rows = sheet(("P1", "guided", "1"), ("P1", None, "2"), ("P2", None, "1"))
    assert arrange(rows)["group"].tolist() == ["guided", "guided", "No group"]


def test_a_session_column_of_timestamps_is_refused_with_the_remedy():
    with pytest.raises(Error, match="Number each person's sessions"):
        arrange(sheet(*[("P1", None, str(1_700_000_000 + second)) for second in range(201)]))


def test_one_name_in_two_groups_is_an_error():
    with pytest.raises(Error, match="P1 is in the groups a and b"):
        arrange(sheet(("P1", "a", "1"), ("P1", "b", "1")))
