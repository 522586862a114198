"""Every widget of `Terminal` works at 16x32, in capitals only, at 300 baud."""

import sys
from dataclasses import replace

import pytest

from robots import crt
from tests.support.simulation import COMMANDS


def main(argv):
    description = replace(crt.find("vt100"), rows=16, columns=32, lower_case=False)
    fields = [crt.Field("Name"), crt.Field("Cups", 1, lambda n: "At most 9." if n > 9 else None)]
    with crt.open_terminal(port=argv[0], baud=300, terminal=description) as terminal:
        answers = [
            terminal.menu("Drinks", ["Tea", "Coffee"]),
            terminal.form("Order", fields),
            terminal.prompt("Which table?"),
            terminal.ask("Milk?"),
            terminal.page("\n".join(f"Line {n}" for n in range(1, 21)), title="Bill"),
            terminal.pause(),
        ]
    print(answers)
    return 0


@pytest.mark.in_process
def test_all_six_widgets_on_the_least_terminal(screens, monkeypatch, run_mode):
    monkeypatch.setitem(COMMANDS, "widgets", __name__)
    program = ["widgets"] if run_mode == "in_process" else [sys.executable, "-m", __name__]
    screen = screens(16, 32).as_vt100()
    screen.start_beside(*program, screen.port)
    steps = [
        (["DRINKS", "B  COFFEE", "[Q BACK]"], "B"),
        (["ORDER", "CUPS: 1", "RETURN: NEXT"], "ANN\r12\r"),
        (["NAME: ANN", "CUPS: 12", "AT MOST 9."], "\b\r"),
        (["WHICH TABLE?", "ANSWER:"], "T4\r"),
        (["MILK?", "[YES] [NO]"], "Y"),
        (["BILL", "LINE 14", "(1/2)  Q: SKIP"], " "),
        (["LINE 15", "LINE 20", "PRESS RETURN TO GO ON"], "\r"),
        (["PRESS ANY KEY"], "X"),
    ]
    for texts, keys in steps:
        for text in texts:
            screen.wait(text)
        assert screen.text().isupper()
        screen.type(keys)
    assert screen.exit_status() == 0
    answers = ["Coffee", {"Name": "ANN", "Cups": 1}, "T4", True, None, None]
    assert screen.process.stdout.read() == f"{answers}\n"


if __name__ == "__main__":
    main(sys.argv[1:])
