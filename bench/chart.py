"""The bar chart in the docs."""

from pathlib import Path

_TITLE = "Bytes a turn, at 9600 baud"
_BARS = ("cpm-robots", "#1a7f37"), ("the 1984 program", "#bf8700"), ("ncurses", "#8c959f")
_GROUP_HEIGHT = 80


def write_chart(path, bars):
    """`bars` maps a terminal to the figure for each of _BARS."""
    scale = 340 / max(map(max, bars.values()))
    parts = [f'<text x="12" y="24" font-weight="bold">{_TITLE}</text>']
    for index, (name, figures) in enumerate(bars.items()):
        top = 42 + index * _GROUP_HEIGHT
        parts.append(f'<text x="12" y="{top + 36}">{name}</text>')
        for row, (who, colour) in enumerate(_BARS):
            y, width = top + row * 22, round(figures[row] * scale)
            parts.append(f'<rect x="72" y="{y}" width="{width}" height="19" fill="{colour}"/>')
            parts.append(f'<text x="{78 + width}" y="{y + 14}">{figures[row]:.0f} {who}</text>')
    size = f'width="560" height="{48 + len(bars) * _GROUP_HEIGHT}"'
    Path(path).write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">\n'
        f'<rect {size} fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
