"""Which signals are turned into an orderly exit."""

import signal

import pytest

from robots.crt.links.signals import orderly_exit


def test_a_spare_signal_ends_the_program_in_order():
    with pytest.raises(SystemExit) as ending, orderly_exit():
        signal.raise_signal(signal.SIGUSR2)
    assert ending.value.code == 128 + signal.SIGUSR2
    assert signal.getsignal(signal.SIGUSR2) == signal.SIG_DFL


def test_a_programs_own_handlers_are_left_alone(request):
    heard = []
    for number in (signal.SIGUSR1, signal.SIGUSR2):
        request.addfinalizer(lambda number=number: signal.signal(number, signal.SIG_DFL))
    signal.signal(signal.SIGUSR1, lambda *_: heard.append("set before"))
    with orderly_exit():
        signal.raise_signal(signal.SIGUSR1)
        signal.signal(signal.SIGUSR2, lambda *_: heard.append("set within"))
    signal.raise_signal(signal.SIGUSR2)
    assert heard == ["set before", "set within"]
