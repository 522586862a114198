"""Neovim, which scrolls a vertical split between left and right margins."""

import pytest

from tests.support.screens import need

pytestmark = pytest.mark.exhaustive
# Each scrolls a window, or a part of one, and leaves those beside it alone.
KEYS = "\x05", "3\x05", "\x19", "\x17l\x04", "\x15", "\x17l5\x05", "jj2dd", "u", "\x17s2\x05"


def test_scrolling_in_vertical_splits_looks_as_in_tmux(term, tmux_screens, tmp_path):
    text = tmp_path / "text"
    text.write_text("".join(f"line {n} {'abcdefg'[n % 7] * (n % 13)}\n" for n in range(200)))
    options = "set shortmess+=I laststatus=0 noruler noshowcmd statusline=- fillchars=vert:!"
    neovim = need("nvim"), "--clean", "-n", "-c", options, "-c", "vsplit | vsplit", str(text)
    # Debian 12's Neovim uses margins only if this is set, as it is for a user who is in an xterm.
    ours = term("--", *neovim, env={"XTERM_VERSION": "XTerm(379)"})
    screens = ours, tmux_screens().start_console(*neovim)
    for screen in screens:
        screen.wait("line 22")
    for number, keys in enumerate(KEYS):
        # The mark is a key of its own: typed with the others, it could turn a scroll into a redraw.
        for screen in screens:
            before = screen.lines()[:-1]
            screen.type(keys)
            screen.until(lambda screen=screen, before=before: screen.lines()[:-1] != before)
            screen.type(f":echo 'step' {number}\r")
            screen.wait(f"step {number}")
        ours.wait_for_exactly(screens[1].lines())
