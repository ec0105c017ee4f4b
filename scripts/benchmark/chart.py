"""Draws our lead over each peer as bars on a logarithmic scale."""

import math
from html import escape

from .measure import Result, Table

WIDTH, LINE, MARGIN = 760, 18, 14
BARS_LEFT, BARS_RIGHT = 200, 700
AHEAD, BEHIND, GRID, INK = "#2b7bba", "#c8553d", "#d0d4d9", "#1f2328"


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def chart(measured: list[tuple[Table, list[Result]]]) -> str:
    """Takes the tables that have a peer; at least one row must have a ratio."""
    groups = [
        (table, bars)
        for table, results in measured
        if (bars := [(result.row.name, result.ratio) for result in results if result.ratio])
    ]
    doublings = [math.log2(ratio) for _, bars in groups for _, ratio in bars]
    low, high = math.floor(min(0, *doublings)), math.ceil(max(1, *doublings))

    def position(ratio: float) -> float:
        return BARS_LEFT + (math.log2(ratio) - low) / (high - low) * (BARS_RIGHT - BARS_LEFT)

    shapes = []
    y = top = MARGIN + LINE
    for table, bars in groups:
        y += LINE + LINE // 2
        heading = f"{table.title}: {table.columns[1]}'s cost over ours"
        shapes.append(text(MARGIN, y, heading, 'font-weight="bold"'))
        for name, ratio in bars:
            y += LINE
            left, right = sorted((position(1), position(ratio)))
            box = f'x="{left:.1f}" y="{y - 11}" width="{max(right - left, 1):.1f}" height="13"'
            shapes += [
                text(BARS_LEFT - 8, y, name, 'text-anchor="end"'),
                f'<rect {box} fill="{AHEAD if ratio >= 1 else BEHIND}"/>',
                text(right + 5, y, f"{ratio:.{2 if ratio < 10 else 0}f}×"),
            ]

    grid = []
    for ratio in (2.0**doubling for doubling in range(low, high + 1)):
        x = position(ratio)
        grid.append(f'<path d="M{x:.1f} {top}V{y + 6}" stroke="{GRID}"/>')
        grid.append(text(x, top - 6, f"{ratio:g}×", 'text-anchor="middle"'))
    height = y + 6 + MARGIN
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">'
    )
    background = f'<rect width="{WIDTH}" height="{height}" fill="white"/>'
    return "\n".join([opening, background, *grid, *shapes, "</svg>", ""])
