"""A study's statistics, from a table of scores. Nothing here reads or scores a recording."""

from dataclasses import asdict
from typing import NamedTuple

import pandas as pd
from scipy import stats

from surgsdk.reports.learning.anova import TwoWay
from surgsdk.reports.learning.headline import ALPHA, Test, group_pairs, headline_tests, summarise_people
from surgsdk.reports.learning.unmodelled import CLASSICAL

BESIDE_SCORE = ("time", "translational_rmse", "rotational_rmse")
MEASURES = ("score", "expert_probability", "uncertainty", *BESIDE_SCORE, *CLASSICAL)


class Analysis(NamedTuple):
    """`tests` are the headline tests. `tables` holds everything, by the names that their CSV files get."""

    tests: dict[str, Test]
    tables: dict[str, pd.DataFrame]


def analyse(recordings: pd.DataFrame) -> Analysis:
    """`recordings` comes from design.arrange, with a `score`, which may be NaN, and any other MEASURES."""
    scored = recordings.dropna(subset=["score", "session"])
    measures = [name for name in MEASURES if name in scored and scored[name].notna().any()]
    people = summarise_people(scored)
    tests = headline_tests(people)
    staged = _first_and_last(scored)
    models = {"session": TwoWay(scored, "session"), "stage": TwoWay(staged, "stage")}
    headline = [
        {"term": term, **asdict(test), "groups": ", ".join(test.groups)} for term, test in tests.items()
    ]
    tables = {
        "recordings": recordings,
        "participants": people,
        "sessions": _curves(scored, "session", measures),
        "trials": _curves(scored, "trial", measures),
        "stages": _curves(staged, "stage", measures),
        "headline": pd.DataFrame(headline),
        "pairs": group_pairs(people),
        "anova": _stacked({name: model.anova() for name, model in models.items()}),
        "tukey": _stacked({name: model.tukey() for name, model in models.items()}),
        "correlations": _correlations(scored, [name for name in BESIDE_SCORE if name in measures]),
    }
    if "path_length" in measures:
        tables["metrics"] = _tests_of(scored, measures[1:])
    return Analysis(tests, tables)


def _tests_of(scored: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """The headline tests again, with each of these in the score's place."""
    return pd.DataFrame(
        {"measure": name, "term": term, **asdict(test), "groups": ", ".join(test.groups)}
        for name in measures
        if len(rows := scored.assign(score=scored[name]).dropna(subset="score"))
        for term, test in headline_tests(summarise_people(rows)).items()
    )


def _first_and_last(scored: pd.DataFrame) -> pd.DataFrame:
    first, last = scored["session"].min(), scored["session"].max()
    staged = scored[scored["session"].isin([first, last] if first != last else [])]
    return staged.assign(
        stage=pd.Categorical.from_codes((staged["session"] == last) * 1, ["before", "after"])
    )


def _curves(scored: pd.DataFrame, by: str, measures: list[str]) -> pd.DataFrame:
    """Each group's mean over its people, who count equally, with the 95% confidence interval's half-width."""
    people = scored.groupby(["group", by, "participant"], observed=True)[measures].mean()
    groups = people.groupby(["group", by], observed=True)
    margins = groups.sem() * stats.t.ppf(1 - ALPHA / 2, groups.count() - 1)
    return pd.concat(
        [groups.size().rename("people"), groups.mean(), margins.add_suffix("_margin")], axis=1
    ).reset_index()


def _correlations(scored: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """Spearman's correlation with the score: over recordings, and over people's means."""
    people = scored.groupby("participant")[["score", *measures]].mean()
    rows = [(name, _spearman(scored, name), _spearman(people, name)) for name in measures]
    return pd.DataFrame(rows, columns=["measure", "over_recordings", "over_people"])


def _spearman(table: pd.DataFrame, measure: str) -> float:
    return float(table[["score", measure]].corr("spearman", min_periods=3).iloc[0, 1])


def _stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    columns = ["factor", *next(iter(tables.values())).columns]
    rows = [(factor, *row) for factor, table in tables.items() for row in table.itertuples(index=False)]
    return pd.DataFrame(rows, columns=columns)
