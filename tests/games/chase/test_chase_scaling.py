"""A field that is larger than a 24x80 screen's gets more pieces, except in an old save."""

import hashlib
import itertools
import math

import pytest

from robots.engine import scores
from robots.engine.rules import Setup
from robots.games import catalog
from robots.games.chase.variants import VARIANTS
from robots.serve import demos
from tests.support.session import HeadlessSession

LARGE = (50, 160)


def setup_for(game, screen, seed=1, **options):
    return Setup(game, seed, *catalog.find(game).field_size(screen), options)


def counts(state):
    return state.position.robots.bit_count(), state.position.obstacles.bit_count()


# The digests are those of the release that had only version 1 of the rules.
@pytest.mark.parametrize(
    ("game", "digest"),
    [("unix", "482994c64133"), ("cyleth", "1b44926b3899")],
)
def test_deals_at_24x80_and_smaller_are_those_of_version_1(game, digest):
    deals = hashlib.sha256()
    for screen, level in itertools.product([(24, 80), (24, 40), (12, 32)], [1, 5, 40]):
        match = catalog.new_match(setup_for(game, screen, level, level=level))
        deals.update(match.rules.fingerprint(match.state))
    assert deals.hexdigest().startswith(digest)
    assert math.prod(catalog.find(game).field_size((24, 80))) == VARIANTS[game].usual_area


@pytest.mark.parametrize(
    ("game", "level", "expected"),
    [
        ("unix", 2, (113, 0)),
        ("unix", 999, (2475, 0)),
        ("cyleth", 1, (27, 0)),
        ("bsd", 1, (10, 0)),
        ("gnome", 1, (10, 0)),
    ],
)
def test_the_counts_on_a_large_screen(game, level, expected):
    assert counts(catalog.new_match(setup_for(game, LARGE, level=level)).state) == expected


def test_an_old_save_keeps_its_counts_and_its_score_table():
    setup = setup_for("unix", LARGE)
    old = catalog.new_match(setup, "old", version=1).autosave()
    old.play("hint")
    old.close()
    resumed = catalog.resume(old.path)
    assert counts(resumed.state) == (5, 0)
    new = catalog.new_match(setup, "new").autosave()
    usual = catalog.new_match(setup_for("unix", (24, 80)), "usual").autosave()
    for match in (resumed, new, usual):
        session = HeadlessSession(size=LARGE)
        session.resume(match)
        while not match.over:
            session.press("enter" if match.state.phase == "cleared" else "j")
        session.close()
    fields = {entry.name: entry.field for entry in scores.load()}
    assert fields == {"old": "47x158", "new": "47x158 scaled", "usual": "21x78"}


def test_the_servers_demonstration_is_scaled(monkeypatch):
    monkeypatch.setattr(demos, "_MAX_STEPS", 1)
    first, *_ = demos.record(setup_for("unix", LARGE)).steps
    assert counts(first.state) == (23, 0)
