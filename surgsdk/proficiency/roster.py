"""From a sheet's rows to each person's attempts, in the order in which they were made."""

from collections import defaultdict
from collections.abc import Sequence

from surgsdk.errors import Error
from surgsdk.sheets import Row
from surgsdk.sheets.session_order import session_order


def by_person(rows: Sequence[Row], sessions: Sequence[str] | None) -> dict[str, list[Row]]:
    """By session, and within one as in the sheet. A row with no session stays after the one above it."""
    people = defaultdict(list)
    for row in rows:
        people[row.participant].append(row)
    histories = [list(dict.fromkeys(row.session for row in own if row.session)) for own in people.values()]
    found = list(dict.fromkeys(session for history in histories for session in history))
    if sessions is not None and sorted(sessions) != sorted(found):
        raise Error(f"The order of sessions must name each of the sheet's once: {', '.join(found)}.")
    matters = any(len(history) > 1 for history in histories)
    order = sessions or (session_order(found, histories) if matters else found)
    place_of = {session: place for place, session in enumerate(order)}

    def in_order(own: list[Row]) -> list[Row]:
        places = [-1]
        for row in own:
            places.append(place_of[row.session] if row.session else places[-1])
        return [own[index] for index in sorted(range(len(own)), key=lambda index: places[index + 1])]

    return {name: in_order(own) for name, own in people.items()}


def group_of(rows: Sequence[Row]) -> str | None:
    """That of their latest row to give one."""
    return next((row.group for row in reversed(rows) if row.group), None)


def find_group(name: str, people: dict[str, list[Row]]) -> str:
    """The sheet's spelling of a group that is to be contrasted with another."""
    groups = dict.fromkeys(row.group for own in people.values() for row in own if row.group)
    found = next((group for group in groups if group.casefold() == name.strip().casefold()), None)
    if found is None:
        present = f"Its groups are {', '.join(groups)}." if groups else "Add a group column."
        raise Error(f"The sheet has no group {name!r}. {present}")
    for person, own in people.items():
        if found in (theirs := {row.group for row in own if row.group}) and len(theirs) > 1:
            raise Error(
                f"{person} is in the groups {' and '.join(sorted(theirs))}. Contrasting groups need "
                "different people in each."
            )
    return found
