"""What the suite's own machinery must get right for other tests to mean anything."""

import os
import select

from tests.support.screens import PATIENCE


def test_xterms_on_one_server_each_get_their_own_keys(xterm_screens):
    xterms = {
        "a": xterm_screens("vt100"),
        "b": xterm_screens("vt52"),
        "c": xterm_screens("vt220", 30, 100),
    }
    for key in "acba":
        xterm = xterms[key]
        xterm.type(key)
        assert select.select([xterm.slave], [], [], PATIENCE)[0]
        assert os.read(xterm.slave, 64) == key.encode()
