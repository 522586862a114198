import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.crt import CrtError
from robots.crt.describe.escapes import escape, unescape
from robots.crt.describe.params import Template
from tests.support.screens import run

TPARM = """
import curses, json, sys
curses.setupterm("vt100", 1)
print(json.dumps([curses.tparm(s.encode(), a, b).hex() for s, a, b in json.load(sys.stdin)]))
"""
values = st.sampled_from(["%p1", "%p2", "%{7}", "%{0}", "%{300}", "%' '", "%ga"])
expressions = st.recursive(
    values,
    lambda inner: (
        st.tuples(inner, inner, st.sampled_from([f"%{op}" for op in "+-*/m&|^=<>AO"])).map("".join)
        | st.tuples(inner, st.sampled_from(["%!", "%~"])).map("".join)
    ),
    max_leaves=5,
)
outputs = st.sampled_from(
    ["%d", "%02d", "%3d", "%x", "%X", "%o", "%:-4d", "%2.2X", "%Pa", "%{127}%&%c"]
)
statements = st.recursive(
    st.tuples(expressions, outputs).map("".join) | st.sampled_from(["A", ";", "%%", "%i"]),
    lambda inner: (
        st.builds("%?{}%t{}%e{}%;".format, expressions, inner, inner)
        | st.builds("%?{}%t{}%e{}%t{}%;".format, expressions, inner, expressions, inner)
        | st.builds("{}{}".format, inner, inner)
    ),
    max_leaves=6,
)


@pytest.mark.exhaustive
def test_the_evaluator_agrees_with_ncurses():
    cases = [("%d;%d", 3, 4), ("%i%d;%d", 3, 4), ("%p1%c", 0, 0)]

    @given(st.lists(st.tuples(statements, st.integers(0, 250), st.integers(0, 250)), min_size=5))
    def collect(more):
        cases.extend(("%p1%d%p2%d" + source, a, b) for source, a, b in more)

    collect()
    theirs = json.loads(run(sys.executable, "-c", TPARM, stdin=json.dumps(cases)).stdout)
    for (source, a, b), expected in zip(cases, theirs, strict=True):
        assert Template(source.encode(), 2).expand(a, b).hex() == expected, (source, a, b)


@given(st.text("%p12{}'?te;dc+-/m.:#0Pgai$<>*x ", max_size=30), st.integers(0, 999))
def test_any_string_expands_or_is_refused(source, value):
    try:
        template = Template(source.encode(), 2)
    except CrtError:
        return
    assert len(template.expand(value, 1)) < 2000


def test_delays_and_plain_percent_signs():
    assert (
        Template(b"a$<2.5*/>b%").expand(fill=lambda delay: b"<%g>" % delay.milliseconds)
        == b"a<2.5>b%"
    )


@pytest.mark.parametrize("source", [b"%p1%999999999d", b"$<99999>", b"%p1%s", b"%"])
def test_refused(source):
    with pytest.raises(CrtError):
        Template(source, 1)


@given(st.binary() | st.text("%^\\\x01\x1e").map(str.encode))
def test_escapes_round_trip(data):
    assert unescape(escape(data)) == data


def test_escapes():
    assert unescape(r"\E\e^Z^?\177\x1b\s\^%^") == b"\x1b\x1b\x1a\x7f\x7f\x1b ^%^"
