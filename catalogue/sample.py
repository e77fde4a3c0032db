"""What the diagram and the sky map draw: all stars of a search, or a sample of them."""

from typing import Any

from catalogue.search import Search
from submissions.privacy import without_addresses

DRAWN = 1500
FIELDS = ("id", "name", "ra", "dec", "period", "depth", "morphology")


def sample(search: Search) -> dict[str, Any]:
    """A star's uid is random and indexed, so the lowest ones are a random sample that costs no scan.

    How far up the range of uids that sample reaches also tells how many stars there are, to about 3 per cent.
    No index has both name and uid, so a search by name gets its first stars instead, and no estimate.
    """
    named = search.by_name
    stars = named.stars.order_by(named.order) if named else search.stars.order_by("uid")
    rows = list(stars.values_list("uid", *FIELDS)[: DRAWN + 1])
    complete = len(rows) <= DRAWN
    count: int | None = len(rows)
    if not complete:
        count = None if named else max(len(rows), int(float(f"{DRAWN * 2**128 / rows[-1][0].int:.2g}")))
    drawn = [dict(zip(FIELDS, row[1:], strict=True)) for row in rows[:DRAWN]]
    for star in drawn:
        star["name"] = without_addresses(star["name"])
    return {"count": count, "complete": complete, "results": drawn}
