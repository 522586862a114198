"""How today's output differs from what the releases printed."""

import re


def with_earlier_rules_named(listing):
    """A release's list of scores, in which each of cpm's tables is now labelled."""
    return re.sub(r"(?m)^cpm, field .*", r"\g<0>, earlier rules", listing)


def without_ids(listing):
    """Today's list of scores without the ID that must end each row."""
    rows = re.findall(r"(?m)^ *\d+ +\d+  ", listing)
    bare, count = re.subn(r"(?m)  ID [0-9a-f]{8}$", "", listing)
    assert count == len(rows)
    return bare
