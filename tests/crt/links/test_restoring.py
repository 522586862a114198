"""Each place that sets a terminal's modes or a signal's handler also puts them back."""

import contextlib
import os
import signal
import sys
import termios

import pytest

from robots.crt import Frame, Line, Terminal, find
from robots.crt.draw.painter import Painter
from robots.crt.draw.window_modes import MouseTracking, Reporting
from robots.crt.links.console import usual_keys
from robots.crt.links.host import system
from robots.crt.links.serial_line import open_line
from robots.crt.links.signals import orderly_exit
from robots.crt.pacer import controls_for
from tests.crt.test_endpoint import FakeLink

CONSOLE = """
import os, signal, termios
from robots.crt.links.console import ConsoleLink

def handlers():
    return [signal.getsignal(number) for number in range(1, 32)]

def stop(*_):
    assert termios.tcgetattr(0) == modes and signal.getsignal(signal.SIGTSTP) == signal.SIG_DFL

modes, before, os.killpg = termios.tcgetattr(0), handlers(), stop
link = ConsoleLink()
own_modes, own_handlers = termios.tcgetattr(0), handlers()
assert own_modes[0] == termios.IGNBRK, "a break must be no signal and no key"
link.suspend()
assert (termios.tcgetattr(0), handlers()) == (own_modes, own_handlers)
termios.tcsetattr(0, termios.TCSANOW, modes)  # as a shell does while we are stopped
signal.raise_signal(signal.SIGCONT)
link.receive(0)
assert termios.tcgetattr(0) == own_modes
link.close()
assert (termios.tcgetattr(0), handlers()) == (modes, before)
"""


def handlers():
    return [signal.getsignal(number) for number in range(1, 32)]


def set_brkint(screen):
    modes = termios.tcgetattr(screen.slave)
    modes[0] |= termios.BRKINT | termios.INPCK
    termios.tcsetattr(screen.slave, termios.TCSANOW, modes)
    return modes


def test_the_console_ignores_a_break_and_is_put_back_on_stopping_and_closing(screens):
    set_brkint(screen := screens())
    assert screen.start_console(sys.executable, "-c", CONSOLE).exit_status() == 0, screen.text()


def test_a_break_on_a_port_discards_nothing(screens):
    modes = set_brkint(far := screens())
    with contextlib.closing(open_line(Line(far.port))):
        assert not termios.tcgetattr(far.slave)[0] & termios.BRKINT
    assert termios.tcgetattr(far.slave) == modes


@pytest.mark.parametrize("block", [orderly_exit, system.ctrl_c_ignored])
def test_signal_handlers_are_put_back_after_an_error(block):
    before = handlers()
    with pytest.raises(ZeroDivisionError), block():
        assert handlers() != before
        raise ZeroDivisionError
    assert handlers() == before


def test_a_second_signal_does_not_cut_the_cleanup_short():
    with orderly_exit():
        with pytest.raises(SystemExit):
            os.kill(os.getpid(), signal.SIGTERM)
        os.kill(os.getpid(), signal.SIGTERM)


def test_a_terminal_is_given_back_before_a_stop_and_on_a_signal():
    link, at_the_stop = FakeLink(), []
    link.paced, link.can_suspend = False, lambda: True
    link.suspend = lambda: at_the_stop.append(link.sent)
    before = signal.getsignal(signal.SIGTERM)
    with pytest.raises(SystemExit), Terminal(link, find("xterm")) as terminal:
        terminal.show(terminal.frame())
        terminal.read(0)
        link.typed = b"\x1a"
        terminal.read(0)
        assert signal.getsignal(signal.SIGTERM) != before
        signal.raise_signal(signal.SIGTERM)
    assert at_the_stop[0].endswith(b"\x1b[?1049l")
    assert link.sent.count(b"\x1b[?1049l") == 2 and link.closed


def test_leaving_ends_every_mode_of_a_window():
    painter = Painter(controls_for(find("xterm"), None))
    painter.show(Frame(24, 80), Reporting(MouseTracking.MOTION, bracketed_paste=True, focus=True))
    painter.step()
    left = painter.leave(24)
    ends = b"1003l", b"1000;1006l", b"2004l", b"1004l", b"25h", b"1007h", b"1049l"
    assert [end for end in ends if b"\x1b[?" + end not in left] == []


@pytest.mark.parametrize(
    ("name", "sent"), [("xterm-kitty", "\x1b[>0u\x1b[>4m\x1b[<u"), ("adm3a", "")]
)
def test_the_kitty_protocol_is_suspended_for_a_line_and_put_back(monkeypatch, capsys, name, sent):
    monkeypatch.setenv("TERM", name)
    monkeypatch.delenv("XTERM_VERSION", raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(KeyboardInterrupt), usual_keys():
        raise KeyboardInterrupt
    assert capsys.readouterr().out == sent


PROMPTER = """
import sys, termios
from types import SimpleNamespace
from robots.crt import Line, find
from robots_config.dialogue.location import prompter_at
from robots_config.dialogue.prompter import StreamPrompter

def modes():
    with open(sys.argv[2], "rb", 0) as port:
        return termios.tcgetattr(0), termios.tcgetattr(port)

before, emulator = modes(), sys.argv[1] == "emulator"
place = SimpleNamespace(emulator=emulator, emulated=None, line_for=lambda _: Line(sys.argv[2]))
with prompter_at(StreamPrompter(), place, find("vt100")) as prompter:
    assert modes()[0] != before[0]
assert modes() == before
"""


@pytest.mark.parametrize("place", ["emulator", "port"])
def test_config_puts_back_the_console_and_a_port_after_testing_a_terminal(screens, place):
    screen = screens().start_console(sys.executable, "-c", PROMPTER, place, screens().port)
    assert screen.exit_status() == 0, screen.text()


def test_ctrl_c_leaves_a_prompt_in_an_xterm_with_modify_other_keys_on(xterm_screens):
    screen = xterm_screens("vt420")
    modes = termios.tcgetattr(screen.slave)
    modes[1] |= termios.OPOST
    modes[3] |= termios.ISIG | termios.ICANON
    termios.tcsetattr(screen.slave, termios.TCSANOW, modes)
    screen.garble(b"\x1b[>4;2m")
    screen.start_console("cpm-robots-config", env={"XTERM_VERSION": "XTerm"})
    screen.wait("?").press("ctrl+c")
    assert screen.exit_status() == 0


def test_config_puts_back_the_window_that_it_emulates_in(screens):
    screen = screens(26, 84)
    modes = termios.tcgetattr(screen.slave)
    screen.start_console("cpm-robots-config", "--emulate", "vt100").wait("?").type("\x03")
    screen.exit_status()
    assert termios.tcgetattr(screen.slave) == modes and b"\x1b[?1049l" in screen.received
