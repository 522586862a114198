"""The bar chart in the docs."""

from pathlib import Path

_TITLE = "Milliseconds of line time per turn, at 9600 baud"


def write_chart(path, bars):
    """`bars` maps a terminal to our line time per turn, in ms, and ncurses'."""
    scale = 380 / max(theirs for _, theirs in bars.values())
    parts = [f'<text x="12" y="24" font-weight="bold">{_TITLE}</text>']
    for index, (name, pair) in enumerate(bars.items()):
        top = 42 + index * 58
        parts.append(f'<text x="12" y="{top + 26}">{name}</text>')
        for row, (who, colour) in enumerate((("cpm-robots", "#1a7f37"), ("ncurses", "#8c959f"))):
            y, width = top + row * 22, round(pair[row] * scale)
            parts.append(f'<rect x="72" y="{y}" width="{width}" height="19" fill="{colour}"/>')
            parts.append(f'<text x="{78 + width}" y="{y + 14}">{pair[row]:.0f} {who}</text>')
    size = f'width="560" height="{48 + len(bars) * 58}"'
    Path(path).write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">\n'
        f'<rect {size} fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
