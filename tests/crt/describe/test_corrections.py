"""Stored copies of corrected terminals. samples/bundled holds the files that each release had."""

import re
from dataclasses import fields, replace
from pathlib import Path

import pytest

from robots.crt import Description, find
from robots.crt.describe import description_file
from robots.crt.describe.corrections import CORRECTED
from robots.crt.describe.description_file import bundled_folder, dumps, load
from robots.crt.describe.library import files
from robots.crt.describe.terminfo import system_entry

RELEASED = Path(__file__).parents[2] / "samples/bundled"
TABLE = {name: old for models in CORRECTED.values() for name, old in models.items()}
COPIES = sorted(f"{path.parent.name}/{path.stem}" for path in RELEASED.glob("*/*.toml"))


def facts(description):
    found = {}
    for field in fields(Description):
        value = getattr(description, field.name)
        if isinstance(value, dict):
            found |= {f"{field.name}.{key}": each for key, each in value.items()}
        elif field.name not in ("name", "title", "aliases", "sources", "mandatory_delays"):
            found[field.name] = value
    return found | {f"delays.{key}": description.delay_after(key) for key in description.delays}


def differences(one, other):
    one, other = facts(one), facts(other)
    return {key for key in one | other if one.get(key) != other.get(key)}


def released(copy):
    return (RELEASED / f"{copy}.toml").read_text()


def renamed(text):
    return re.sub(r"(?m)^(name|title) = .*", r"\1 = 'mine'", text)


@pytest.fixture
def opened(tmp_path):
    def open_text(text):
        path = tmp_path / "mine.toml"
        path.write_text(text)
        found = load(path)
        assert path.read_text() == text
        return found

    return open_text


@pytest.fixture
def as_written(opened, monkeypatch):
    def open_text(text):
        with monkeypatch.context() as patch:
            patch.setattr(description_file, "_CORRECTED_FORMAT", 0)
            return opened(text)

    return open_text


@pytest.mark.parametrize("name", TABLE)
def test_the_table_is_what_changed_since_the_last_release(opened, as_written, name):
    text = released(f"7975292/{name}")
    assert differences(as_written(text), find(name)) == set(TABLE[name])
    assert differences(opened(text), find(name)) == set()
    assert name in CORRECTED[find(name).maker]
    assert "\nformat = 4\n" in (bundled_folder() / f"{name}.toml").read_text()


@pytest.mark.parametrize("copy", COPIES)
def test_any_releases_copy_is_corrected_under_any_name(opened, as_written, copy):
    text, name = released(copy), copy.partition("/")[2]
    before, after = as_written(text), opened(text)
    assert differences(before, after) <= {*TABLE[name], "xon_xoff"}
    assert differences(opened(renamed(text)), after) == set()
    for key in differences(after, find(name)).intersection(TABLE[name]):
        # What is left is a string that this release lacked, or that had no such fault.
        capability = key.partition(".")[2]
        is_sound = key in ("output.init", "character_set") and not copy.startswith("7975292")
        assert is_sound or (capability and capability not in before.output), key


@pytest.mark.slow
def test_no_other_terminal_is_taken_for_a_corrected_one(opened, as_written):
    for path in files():
        if path.stem not in TABLE and "\nformat = 3\n" in (text := path.read_text()):
            assert opened(renamed(text)) == as_written(renamed(text)), path.stem


def test_a_value_that_the_user_changed_stays(opened):
    found = opened(released("7975292/tvi912").replace("insert_line = 792", "insert_line = 500"))
    assert found.delays == find("tvi912").delays | {"insert_line": 500}


@pytest.mark.parametrize("name", ["adm11", "adm31"])
def test_a_users_own_highlight_keeps_its_ending(opened, name):
    found = opened(re.sub(r"(highlight = '.EG).", r"\g<1>6", released(f"7975292/{name}")))
    assert (found.output["highlight"], found.output["plain"]) == (b"\x1bG6", b"\x1bG0")


def test_a_users_nul_is_still_sent_once_there_is_no_fill(opened):
    found = opened(released("7975292/kaypro").replace("bell = '^G'", r"bell = '^G\000'"))
    assert (found.fill, found.output["bell"]) == (b"", b"\a\x80")


def test_another_terminal_of_the_same_name_is_left_alone(opened, as_written):
    text = released("7975292/kaypro").replace(r"\E=%p1", r"\EY%p1")
    assert opened(text) == as_written(text)


@pytest.mark.parametrize("name", TABLE)
def test_old_values_that_are_saved_from_now_on_stay(opened, as_written, name):
    old = as_written(renamed(released(f"7975292/{name}")))
    assert opened(dumps(old)) == old
    # So does one that is typed into a copy that was made today.
    assert "\nformat = 4\n" in dumps(replace(find(name), name="mine", title="Mine"))


@pytest.mark.parametrize("name", ["adm11", "adm12", "adm31", "adm31-old", "adm42", "intertube"])
def test_attributes_that_may_take_a_cell_are_not_imported(ncurses_term, name):
    assert {"highlight", "underline", "plain"}.isdisjoint(system_entry(name).output)


@pytest.mark.parametrize("name", ["tvi955", "tvi924", "wy60", "ampex80"])
def test_attributes_that_take_no_cell_are_imported(ncurses_term, name):
    found = system_entry(name)
    assert "highlight" in found.output and not found.attribute_cells


def test_no_bundled_terminal_uses_a_code_that_may_take_a_cell():
    users = {
        found.name
        for found in map(load, files())
        if re.search(rb"\x1b[G0j]", found.output.get("highlight", b""))
        and not found.attribute_cells
    }
    # MAME's driver gives each of the Ampex's cells its own attributes; terminfo has the rest.
    assert users == {"ampex80", "tvi955", "wy60", "wy120"}
