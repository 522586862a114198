"""Comparing today's list of scores with what the releases printed."""

import re


def listed_scores(listing):
    """The score, the name and the field of each row of today's list."""
    rows = re.findall(r"(?m)^ +\d+ +(\d+) +(\S+) +(\d+x\d+)?.*\b[0-9a-f]{8}\b", listing)
    return sorted(rows)


def released_scores(listing):
    """The same of a release's list, which had the field in each table's heading."""
    rows, field = [], ""
    for line in listing.splitlines():
        if line.startswith(" "):
            rows.append((*line.split()[1:3], field))
        else:
            field = "".join(re.findall(r"\d+x\d+", line))
    assert rows
    return sorted(rows)
