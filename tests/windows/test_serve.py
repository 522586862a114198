"""cpm-robots serve on Windows."""

import re
import socket

from tests.support.screens import PATIENCE
from tests.support.server import INVITATION, MENU, hello


def test_a_com_port_and_a_caller_are_served_and_get_hints(windows, screens):
    line, caller = windows.plug(screens(), "COM3"), screens()
    saving = windows.run("cpm-robots-config", "use", "vt100", "--port", "COM3", "--baud", 19200)
    assert saving.returncode == 0, saving.stderr
    line.start_beside(*windows.words("python", "-m", "robots", "serve", "--telnet", 0))
    port = int(re.search(r"port (\d+)", line.process.stdout.readline())[1])
    with socket.create_connection(("127.0.0.1", port), PATIENCE) as call:
        caller.channel = call.fileno()
        caller.type(hello())
        for screen in (line, caller):
            screen.wait(INVITATION).type(" ")
            screen.wait(MENU).type("aq")
            screen.wait("Round 1").type("a")
            screen.wait("Try ")
