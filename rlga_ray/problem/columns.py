"""What the headings of a table of stops mean."""

import re
import unicodedata

from rlga_ray.errors import InputError, suggestion

_THINGS = ("stop", "customer", "node", "client", "location", "site")
# A role's own name wins over its other headings.
_HEADINGS = {
    "id": [
        *(thing + end for end in ("id", "no", "number", "") for thing in _THINGS),
        *("custno", "code", "name", "label", *(f"{thing}name" for thing in _THINGS)),
    ],
    "x": ["xcoord", "xcoordinate", "coordx", "easting"],
    "y": ["ycoord", "ycoordinate", "coordy", "northing"],
    "latitude": ["lat"],
    "longitude": ["lon", "lng", "long"],
    "demand": ["demands", "quantity", "qty", "load", "weight", "volume"],
    "depot": ["isdepot"],
    "type": ["kind", "role"],
}
_VARIANTS = {
    "time windows": r".*window.*|tw(start|end|open|close|early|late|from|to)?"
    r"|(ready|due|earliest|latest|open|opening|close|closing|start|end)(time|arrival)"
    r"|ready|due|duedate|earliest|latest|opens?|closes?",
    "pickup and delivery": r"pickups?(demand|quantity)?|backhaul",
    "optional customers": r"prize",
    "several kinds of load": r"demand\d",
}


def plain(text: str) -> str:
    """Lower-case letters and digits, without accents or a unit in brackets."""
    text = unicodedata.normalize("NFKD", text).casefold()
    return re.sub(r"[\W_]", "", re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", text))


def count_roles(headings: list[str]) -> int:
    """How much a row looks like the header."""
    names = {plain(heading[:100]) for heading in headings}
    # "Depot" alone is more likely a stop than a heading.
    roles = [role for role, others in _HEADINGS.items() if names & {role, *others}]
    return 0 if roles == ["depot"] else len(roles)


def find_columns(headings: list[str], place: str, has_matrix: bool) -> dict[str, int]:
    """The column of each role that the table has. Columns without a role are notes."""
    names = [plain(heading) for heading in headings]
    for variant, pattern in _VARIANTS.items():
        for heading, name in zip(headings, names, strict=True):
            if re.fullmatch(pattern, name):
                raise InputError(
                    f"{place}: the column {heading!r} ({variant}) is not supported; "
                    "remove it to plan without it"
                )
    columns = {}
    for role, others in _HEADINGS.items():
        present = [name for name in (role, *others) if name in names]
        accepted = present[:1] if role in (*present, "id", "type") else present
        found = [column for column, name in enumerate(names) if name in accepted]
        if len(found) > 1:
            both = " and ".join(repr(headings[column]) for column in found[:2])
            raise InputError(f"{place}: both {both} could be the {role}; rename one")
        if found:
            columns[role] = found[0]

    pairs = [pair for pair in (("latitude", "longitude"), ("x", "y")) if columns.keys() & pair]
    complete = [pair for pair in pairs if columns.keys() >= set(pair)]
    if len(complete) > 1 and not has_matrix:
        raise InputError(f"{place}: there are both x, y and latitude, longitude; remove one pair")
    axes = next(iter(complete or pairs), () if has_matrix else ("x", "y"))
    for role in ("demand", *axes):
        if role not in columns:
            unused = [h for column, h in enumerate(headings) if column not in columns.values()]
            raise InputError(
                f"{place}: no column is headed {role!r}; the stops need a demand, and x and y, "
                f"latitude and longitude, or a matrix{suggestion(role, unused)}"
            )
    spare = {"x", "y", "latitude", "longitude"} - set(axes)
    return {role: column for role, column in columns.items() if role not in spare}
