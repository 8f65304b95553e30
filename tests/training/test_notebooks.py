"""What a notebook's user expects: estimators, DataFrames and model objects."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from samples import cohort, cut, rows
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.utils import estimator_checks

from surgsdk import Error, Scorer
from surgsdk.formats import write_csv
from surgsdk.sheets import read_sheet
from surgsdk.training.estimator import MotionRegressor

# The others fit to a matrix of numbers.
CHECKS = (
    "check_estimator_cloneable",
    "check_estimator_repr",
    "check_estimator_tags_renamed",
    "check_valid_tag_types",
    "check_mixin_order",
    "check_no_attributes_set_in_init",
    "check_do_not_raise_errors_in_init_or_set_params",
    "check_parameters_default_constructible",
    "check_get_params_invariance",
    "check_set_params",
    "check_estimators_unfitted",
)


@pytest.fixture(scope="module")
def table():
    examples = cohort(6, 5)
    return pd.DataFrame(
        {
            "file": pd.Series([example.trajectory for example in examples], dtype=object),
            "participant": [example.participant for example in examples],
            "rating": [6 + 24 * example.rating for example in examples],
        }
    )


@pytest.mark.parametrize("check", CHECKS)
def test_the_estimator_passes_scikit_learns_checks(check):
    getattr(estimator_checks, check)("MotionRegressor", MotionRegressor())


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Predicting mean")
def test_the_estimator_beats_the_mean_on_people_held_out(table):
    found = cross_val_predict(
        MotionRegressor((6, 30)), table, table.rating, groups=table.participant, cv=GroupKFold(3)
    )
    assert np.abs(found - table.rating).mean() < np.abs(table.rating - table.rating.mean()).mean()


@pytest.mark.slow
def test_a_fitted_estimator_pickles_and_says_when_it_guesses(table):
    fitted = MotionRegressor().fit(list(table.file), table.rating, groups=table.participant)
    assert fitted.model_.provenance.facts["participants"] == 6
    first = table.file[0]
    assert (
        pickle.loads(pickle.dumps(fitted)).predict([first]) == Scorer.load(fitted.model_).score(first).rating
    )
    with pytest.warns(UserWarning, match="too short"):
        assert fitted.predict([rows(first, slice(3))]) == pytest.approx([table.rating.mean()])
    with pytest.warns(UserWarning, match="too short"):
        assert np.isnan(fitted.set_params(refused="nan").predict([rows(first, slice(3))]))


def test_the_estimator_names_what_is_wrong_with_its_input():
    with pytest.raises(NotFittedError):
        MotionRegressor().predict([cut()])
    with pytest.raises(ValueError, match="paths or trajectories"):
        MotionRegressor().fit(np.ones((2, 3)), [1, 2])
    with pytest.raises(ValueError, match="scale from 1 to 5"):
        MotionRegressor((1, 5)).fit([cut(), cut(1)], [1, 30])


@pytest.mark.parametrize(
    "kind", [pd.DataFrame, pl.DataFrame, lambda cells: pd.DataFrame(cells).set_index("file")]
)
def test_a_dataframe_is_a_sheet(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a, b.csv", "c.csv":
        write_csv(cut(), name)
    cells = {"file": ["a, b.csv", "c.csv"], "Subject": [7, 8], "session": [1, None], "score": [1.0, 4.0]}
    found = [
        (row.file.name, row.participant, row.session, row.rating)
        for row in read_sheet(kind(cells), (1, 5)).rows
    ]
    assert found == [("a, b.csv", "7", "1", 0), ("c.csv", "8", None, 0.75)]
    with pytest.raises(Error, match=r"DataFrame: row 3: the rating 4\.0 is outside"):
        read_sheet(kind(cells), (1, 3))


@pytest.mark.parametrize("order", [1, -1])
def test_results_go_into_a_dataframe_with_errors_among_them(order):
    scorer = Scorer.load("cut")
    given = {"good": cut(), "short": rows(cut(), slice(3)), "lost": "missing.csv"}
    names = list(given)[::order]
    found = pd.DataFrame(scorer.score_many(given[name] for name in names), index=names)
    assert found.score.dropna().to_dict() == {"good": scorer.score(cut()).score}
    assert found.reason.dropna().to_dict() == {"short": "too_short"}
    assert found.source["lost"] == "missing.csv"


def test_load_takes_a_model_and_briefly_refuses_anything_else():
    scorer = Scorer.load("cut")
    assert Scorer.load(scorer.model).score(cut()).score == scorer.score(cut()).score
    with pytest.raises(Error, match=r"^load takes .{0,60}, not list\.$"):
        Scorer.load([scorer.model])
