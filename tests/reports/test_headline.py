import numpy as np
import pandas as pd
import pytest
from reports.made_up import scores

from surgsdk.reports.learning import headline
from surgsdk.reports.learning.anova import TwoWay
from surgsdk.reports.learning.design import arrange

LEVELS = [3.1, 4.0, 3.4, 4.9, 5.6, 4.4, 2.8, 3.9, 4.3, 7.2, 6.1, 6.8, 5.0, 4.1, 4.6, 5.2, 6.3, 5.5]
PEOPLE = pd.DataFrame(
    {"group": np.repeat(list("abc"), 6), "level": LEVELS, "slope": np.nan, "change": np.nan}
)


def headline_of(table):
    return headline.headline_tests(headline.summarise_people(arrange(table)))


def test_the_tests_match_r():
    """R 4.2.2's oneway.test, t.test and pairwise.t.test(pool.sd = FALSE)."""
    three = headline.between_groups(PEOPLE, "level")
    assert [three.f, three.df, three.df_error, three.p] == pytest.approx([1.64809, 2, 9.30673, 0.24394], 1e-4)
    two = headline.between_groups(PEOPLE[:12].drop(5), "level")
    assert [two.low, two.high, two.p] == pytest.approx([-0.98741665, 2.95408332, 0.28448], 1e-4)
    one = headline.against_zero(PEOPLE[:6], "level")
    assert [one.low, one.high, one.p] == pytest.approx([3.2518632, 5.2148035, 0.00010399], 1e-4)
    assert headline.group_pairs(PEOPLE)["p"].tolist() == pytest.approx([0.55977756, 0.3111018, 0.93479261])


def test_known_effects_are_found_at_their_size():
    tests = headline_of(scores({"a": 20, "b": 20}, gains={"a": 0.2, "b": 0.7}, leads={"b": 1.5}))
    truth = {"group": 1.5, "session": 0.45, "group x session": 0.5, "stage": 1.35, "group x stage": 1.5}
    for term, size in truth.items():
        assert tests[term].significant, term
        assert tests[term].low < size < tests[term].high, term


@pytest.mark.parametrize(("people", "absent"), [({"a": 8, "b": 8}, 0), ({"a": 5, "b": 14}, 0.2)])
@pytest.mark.slow
def test_with_no_effect_one_study_in_twenty_finds_one(people, absent):
    studies = [headline_of(scores(people, absent=absent, seed=seed)) for seed in range(300)]
    for term in studies[0]:
        # 300 studies at a true 5% stay within these bounds 997 times in 1000.
        assert 5 <= sum(tests[term].significant for tests in studies) <= 27, term


def test_the_plain_anova_mistakes_differences_between_people_for_an_effect():
    tables = [TwoWay(arrange(scores({"a": 8, "b": 8}, seed=seed)), "session").anova() for seed in range(30)]
    assert sum(table.set_index("term").loc["group", "p"] < 0.05 for table in tables) > 9


def test_leaving_early_is_not_mistaken_for_low_skill():
    attended = {"stayed": [1, 2, 3, 4], "left": [1, 2], "late": [3, 4], "gap": [1, 4]}
    rows = [(name, None, str(s), 2.0 * s) for name, sessions in attended.items() for s in sessions]
    people = headline.summarise_people(
        arrange(pd.DataFrame(rows, columns=["participant", "group", "session", "score"]))
    ).set_index("participant")
    assert people["level"].tolist() == pytest.approx([5] * 4)
    assert people["slope"].tolist() == pytest.approx([2] * 4)
    assert people["change"].dropna().to_dict() == {"stayed": 6, "gap": 6}


def test_repeating_every_recording_adds_no_evidence():
    table = scores({"a": 5, "b": 5}, gains={"a": 0.1})
    once, often = headline_of(table), headline_of(pd.concat([table] * 10, ignore_index=True))
    assert [test.p for test in often.values()] == pytest.approx([test.p for test in once.values()])
