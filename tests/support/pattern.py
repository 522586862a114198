"""Reading CONFIG's test pattern as its owner would, with no knowledge of how it is laid out."""

import re

_LEFT = re.compile(r"(?<!\S)\[X\] (\d+)(?!\d)(?: ([A-Za-z-]+))?(?!#)")
_RIGHT = re.compile(r"(?<!\S)(\d+) ([A-Z-]+) \[X\]$")


def whole_marks(lines):
    """The number and the word of each mark that is a whole [X], and stands where it says."""
    marks = [(int(n), word) for line in lines for n, word in _LEFT.findall(line)]
    marks += [(int(n), word) for line in lines for n, word in _RIGHT.findall(line)]
    last = {word for _, word in _LEFT.findall(lines[-1])}
    return [(n, word) for n, word in marks if word != "BOTTOM-ROW" or word in last]


def wrong_marks(lines, numbers):
    """The names of the marks that are not whole, given the number of each."""
    whole = [number for number, _ in whole_marks(lines)]
    wrong = {name for name, n in numbers.items() if whole.count(n) != 1 + (name == "size")}
    return wrong | {"clear" for line in lines if "2 IS WRONG" in line}
