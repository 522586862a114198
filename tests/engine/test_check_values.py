"""What a save's header and check values depend on."""

import sys
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.engine import savefile
from robots.engine.rules import Setup
from robots.engine.savefile import Header, StoredFileError
from robots.engine.spelling import spell
from robots.games import catalog

RECORDINGS = Path(__file__).parents[1] / "samples/recordings"


@pytest.mark.parametrize("game", catalog.NAMES)
def test_a_new_field_in_a_state_changes_no_check_value(game, monkeypatch):
    module = sys.modules[catalog.find(game).rules[max(catalog.find(game).rules)].__module__]
    (state,) = (each for name, each in vars(module).items() if name.endswith("State"))
    fields, defaults = state._fields, state._field_defaults.values()
    wider = namedtuple("Wider", [*fields, "trail"], defaults=[*defaults, "new"])
    monkeypatch.setattr(module, state.__name__, wider)
    *_, (_, match) = catalog.replay(RECORDINGS / f"{game}.game")
    assert (match.ended, match.state.trail) == (True, "new")


WORDS = st.none() | st.integers() | st.from_regex(r"[A-Za-z0-9]*", fullmatch=True)


@pytest.mark.slow
@given(st.recursive(WORDS, lambda inner: st.lists(inner) | st.lists(inner).map(tuple)))
def test_values_are_spelt_as_the_first_release_spelt_them(value):
    assert spell(value) == repr(value)


def test_naming_a_tuple_does_not_change_its_spelling():
    assert spell(namedtuple("Bid", "moves seat")(6, 0)) == "(6, 0)"


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("cpm", {"level": "3"}, "level must be a whole number from 1 to 999"),
        ("cpm", {"level": True}, "level must be a whole number"),
        ("cpm", {"safe": 1}, "safe must be true or false"),
        ("cpm", {"colour": 1}, "no option colour"),
        ("unix", {"fair": True}, "no option fair"),
        ("unix", {"growth": ["linear"]}, "growth must be exponential or linear"),
        ("minefield", {"tick": 0}, "tick must be a number from 0.01 to 3600"),
        ("minefield", {"tick": float("nan")}, "tick must be a number"),
        ("micro", {"players": "ab"}, "players must be a list of texts"),
        ("micro", {"players": [1, 2]}, "players must be a list of texts"),
        ("micro", {"solo": True, "timer": 1.5}, "timer must be a whole number"),
        ("ricochet", {"solo": True, "board": None}, "board must be text"),
    ],
)
def test_a_header_option_of_the_wrong_type_is_named(game, options, message, tmp_path):
    header, _ = savefile.header_line(Header(Setup(game, 1, 16, 16, options), 1, "ann", ()))
    (tmp_path / "save").write_bytes(header)
    with pytest.raises(StoredFileError, match=message):
        catalog.resume(tmp_path / "save")
    assert (tmp_path / "save").read_bytes() == header
