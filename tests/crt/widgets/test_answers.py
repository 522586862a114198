"""What the menu and the form answer, and how they refuse a wrong call."""

from types import SimpleNamespace

import pytest

from robots import crt
from robots.crt.draw.abilities import Abilities
from robots.crt.widgets.form import Form
from robots.crt.widgets.menu import Item, Menu

DISPLAY = SimpleNamespace(abilities=Abilities())


def shown_after(scene, *keys):
    for key in (*keys, None):
        frame = crt.Frame(24, 80)
        scene.draw(frame)
        if key:
            scene.press(key)
    return frame.lines()


def test_every_page_of_a_long_menu_has_letters_for_its_own_choices():
    picked = []
    items = [Item(f"item{n}", lambda n=n: picked.append(n)) for n in range(35)]
    menu = Menu(DISPLAY, "To do", lambda: items, list)
    rows = [line.replace(">", "").split() for line in shown_after(menu, ">") if "item" in line]
    assert (rows[0], rows[-1]) == (["a", "item22"], ["m", "item34"])
    shown_after(menu, "a", "<", "a")
    assert picked == [22, 0]


def test_typing_replaces_a_number_that_was_refused():
    answers = []
    field = crt.Field("Rank", 1, lambda rank: None if rank <= 5 else "At most 5.")
    shown_after(Form(DISPLAY, "Task", [field], answers.append), "9", "enter", "3", "enter")
    assert answers == [{"Rank": 3}]


@pytest.mark.parametrize(
    ("widget", "arguments", "message"),
    [
        ("form", ("Task", ["Name"]), "list of Fields"),
        ("form", ("Task", crt.Field("Name")), "list of Fields"),
        ("form", ("Task", [crt.Field("Name", None)]), "must be a str or an int"),
        ("menu", (["Tea", "Coffee"], "Drinks"), "a title, and then a list"),
    ],
)
def test_a_wrong_call_names_its_fault(widget, arguments, message):
    terminal = crt.open_terminal(port="loop://", terminal="vt100")
    with terminal, pytest.raises(crt.CrtError, match=message):
        getattr(terminal, widget)(*arguments)
