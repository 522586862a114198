"""Reading CONFIG's test pattern as its owner would, with no knowledge of how it is laid out."""

import re


def whole_marks(lines):
    """The number of each mark that is a whole [X], and stands where its words say."""
    text = "\n".join(line.replace("BOTTOM ROW", "#") for line in lines[:-1]) + "\n" + lines[-1]
    labelled_after = re.findall(r"(?<!\S)\[X\] (\d+)(?!\d| #)", text)
    at_the_edge = re.findall(r"(\d+) (?:RIGHT EDGE|LAST COLUMN) \[X\]$", text, re.MULTILINE)
    return [int(number) for number in labelled_after + at_the_edge]


def wrong_marks(lines, numbers):
    """The names of the marks that are not whole, given the number of each. The size has two."""
    whole = whole_marks(lines)
    wrong = {name for name, n in numbers.items() if whole.count(n) != 1 + (name == "size")}
    return wrong | {"clear" for line in lines if "2 IS WRONG" in line}
