"""How today's output differs from what the releases printed."""

import re


def with_earlier_rules_named(listing):
    """A release's list of scores, in which each of cpm's tables is now labelled."""
    return re.sub(r"(?m)^cpm, field .*", r"\g<0>, earlier rules", listing)
