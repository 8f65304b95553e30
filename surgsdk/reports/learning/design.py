"""Who was in which group, and where each recording comes in their practice."""

from collections.abc import Sequence

import pandas as pd

from surgsdk.errors import Error
from surgsdk.sheets.session_order import session_order

MOST_SESSIONS, MOST_GROUPS = 200, 50
EVERYONE, NO_GROUP = "Everyone", "No group"


def arrange(rows: pd.DataFrame, sessions: Sequence[str] | None = None) -> pd.DataFrame:
    """Makes the sheet's `group` and `session` ordered categories, and numbers each person's recordings.

    `repetition` counts within a session, in the sheet's order, and `trial` across the whole study.
    """
    groups = _groups(rows)
    labels = rows["session"] if rows["session"].notna().any() else pd.Series("1", rows.index)
    found = list(labels.dropna().unique())
    if len(found) > MOST_SESSIONS or groups.nunique() > MOST_GROUPS:
        raise Error(
            f"The sheet has {len(found)} sessions and {groups.nunique()} groups, but a study can have "
            f"{MOST_SESSIONS} and {MOST_GROUPS}. Number each person's sessions 1, 2, 3 and so on."
        )
    if sessions is not None and sorted(sessions) != sorted(found):
        raise Error(f"The order of sessions must name each of the sheet's once: {', '.join(found)}.")
    histories = [list(own.unique()) for _, own in labels.dropna().groupby(rows["participant"])]
    rows = rows.assign(
        group=pd.Categorical(groups, groups.unique()),
        session=pd.Categorical(labels, sessions or session_order(found, histories), ordered=True),
    )
    in_order = rows.dropna(subset="session").sort_values("session", kind="stable")
    return rows.assign(
        repetition=(in_order.groupby(["participant", "session"], observed=True).cumcount() + 1).astype(
            "Int64"
        ),
        trial=(in_order.groupby("participant").cumcount() + 1).astype("Int64"),
    )


def _groups(rows: pd.DataFrame) -> pd.Series:
    """Each row's group, which a sheet need give only once for each person."""
    named = rows.dropna(subset="group").drop_duplicates(["participant", "group"])
    twice = named[named.duplicated("participant", keep=False)]
    if len(twice):
        person = twice["participant"].iloc[0]
        groups = " and ".join(twice.loc[twice["participant"] == person, "group"])
        raise Error(
            f"Participant {person} is in the groups {groups}. A study compares separate groups: give "
            "different people different names or, for a crossover, use the order of conditions as the group."
        )
    group_of = dict(zip(named["participant"], named["group"], strict=True))
    return rows["participant"].map(lambda person: group_of.get(person, NO_GROUP if group_of else EVERYONE))
