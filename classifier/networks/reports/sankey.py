"""The layout of a Sankey diagram of morphology, source and split."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from classifier.networks.reports.metrics import ANSWERS

COLUMNS = (130, 470, 810)  # the left edge of each one's nodes
NODE, HEIGHT, GAP = 12, 300, 18
MOST_SOURCES = 8


def sankey(cells: Iterable[tuple[str, str, str, int]]) -> dict[str, Any] | None:
    """Nodes and ribbons from (morphology, source, split, count). A ribbon keeps its morphology all the way."""
    cells, sources, flows = list(cells), Counter[str](), Counter[tuple[str, ...]]()
    for _, source, _, count in cells:
        sources[source] += count
    named = dict(sources.most_common(MOST_SOURCES))
    for morphology, source, split, count in cells:
        flows[morphology, (source or "unstated") if source in named else "other sources", split] += count
    if not flows:
        return None
    scale, totals = HEIGHT / flows.total(), [Counter[str]() for _ in COLUMNS]
    for flow, count in flows.items():
        for column, name in enumerate(flow):
            totals[column][name] += count
    height = HEIGHT + GAP * max(map(len, totals))
    nodes, tops = [], {}
    for column, counts in enumerate(totals):
        y = (height - HEIGHT - GAP * (len(counts) - 1)) / 2
        for name in [name for name, _ in counts.most_common()] if column else filter(counts.get, ANSWERS):
            size, tops[column, name] = counts[name] * scale, y
            nodes.append(
                {"column": column, "x": COLUMNS[column], "y": y, "size": size, "name": name, "count": counts[name]}
            )
            y += size + GAP
    ribbons = []
    for column in (0, 1):
        links, free = Counter[tuple[str, ...]](), dict(tops)
        for flow, count in flows.items():
            links[flow[0], *flow[column : column + 2]] += count
        for link in sorted(
            links, key=lambda link: (tops[column, link[1]], tops[column + 1, link[2]], tops[0, link[0]])
        ):
            size, ends = links[link] * scale, ((column, link[1]), (column + 1, link[2]))
            path = _ribbon(COLUMNS[column] + NODE, free[ends[0]], COLUMNS[column + 1], free[ends[1]], size)
            ribbons.append({"path": path, "link": link, "count": links[link]})
            for end in ends:
                free[end] += size
    return {"nodes": nodes, "ribbons": ribbons, "height": height, "node": NODE}


def _ribbon(left: float, start: float, right: float, end: float, size: float) -> str:
    middle, size = (left + right) / 2, max(size, 0.6)
    return (
        f"M{left},{start:.1f}C{middle},{start:.1f} {middle},{end:.1f} {right},{end:.1f}v{size:.1f}"
        f"C{middle},{end + size:.1f} {middle},{start + size:.1f} {left},{start + size:.1f}z"
    )
