"""What is corrected in an older description of a VT100, and what is not."""

from dataclasses import replace
from pathlib import Path

import pytest

from robots.crt import find
from robots.crt.describe.library import files
from robots.crt.describe.vt100 import corrected

SAMPLES = Path(__file__).parents[2] / "samples"
STORED = find(str(SAMPLES / "ce707e8/config/terminals/vt100.toml"))


@pytest.mark.parametrize("name", ["vt100", "kitchen"])
def test_a_stored_copy_under_any_name_draws_as_the_bundled_one(name):
    ours, bundled = corrected(replace(STORED, name=name)), find("vt100")
    for fact in ("output", "delays", "character_rate", "region_scroll_delay"):
        assert getattr(ours, fact) == getattr(bundled, fact)


def test_a_delay_that_the_user_lengthened_is_kept():
    patient = replace(STORED, delays={**STORED.delays, "clear": 90, "address": 8})
    assert corrected(patient).delays == {**find("vt100").delays, "clear": 90, "address": 8}


def test_a_stated_character_rate_keeps_the_stated_timing():
    stated = corrected(replace(STORED, character_rate=5000))
    assert (stated.character_rate, stated.delays) == (5000, STORED.delays)


@pytest.mark.parametrize("name", ["avt", "ncr160vt100pp", "wy85"])
def test_another_makers_terminal_keeps_its_timing(name):
    stored = find(str(SAMPLES / f"released/config/terminals/{name}.toml"))
    assert (corrected(stored).character_rate, corrected(stored).delays) == (0, stored.delays)


def test_no_bundled_terminal_needs_correcting():
    bundled = [find(str(path)) for path in files()]
    assert [each.name for each in bundled if corrected(each) != each] == []
