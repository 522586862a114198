import pytest

from robots.crt.widgets.line_editor import LineEditor


def typed(editor, keys):
    for key in keys.split():
        editor.press(key)
    return editor.text


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("a b backspace c", "ac"),
        ("a b left delete left", ""),
        ("a b ctrl-u c", "c"),
        ("a up tab ctrl-a b", "ab"),
        ("a b c d e", "abcd"),
    ],
)
def test_editing(keys, text):
    assert typed(LineEditor(4), keys) == text


@pytest.mark.parametrize(("keys", "text"), [("up -", "ann"), ("b o", "bo"), ("backspace y", "any")])
def test_an_offer_is_kept_replaced_or_edited(keys, text):
    assert typed(LineEditor(3, str.isalnum, offer="ann"), keys) == text


def test_the_echo_prints_what_was_added_and_rubs_out_what_was_erased():
    editor = LineEditor(9)
    editor.press(None, "né")
    assert editor.echo_since("n") == "é"
    editor.press("ctrl-u")
    assert editor.echo_since("né") == "\b \b\b \b"
