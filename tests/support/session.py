"""A session with no link and no clock, driven key by key."""

from robots.crt import Click, Terminal, find
from robots.crt.links.link import Link
from robots.crt.widgets.runner import SceneRunner
from robots.menu.session import Preferences, Session
from robots.serve.limits import Limits
from robots.serve.storage import CodedSaves, Storage


def visitor_saves():
    return CodedSaves(Storage(Limits(), disk=None, in_use=()), "BCDFGH", lambda game: True)


class NullLink(Link):
    """A Link that discards its output and never has input."""

    def receive(self, timeout, until_writable=False):
        return b""

    def send(self, data):
        return len(data)

    def close(self):
        pass


class HeadlessSession(Session):
    """A session whose scenes the test drives directly, with no event loop and no terminal."""

    def __init__(self, terminal="xterm-256color", size=(24, 80), line=None, **details):
        terminal = Terminal(NullLink(line), find(terminal))
        terminal.rows, terminal.columns = size
        saves = [details.pop("saves")] if "saves" in details else []
        usual = Preferences({}, "ann", seed=1, intro=False)
        super().__init__(terminal, usual._replace(**details), *saves)

    def frame(self):
        frame = self.display.frame()
        self.scenes[-1].draw(frame)
        return frame

    def text(self):
        return "\n".join(self.frame().lines())

    def press(self, *keys):
        for key in keys:
            runner = SceneRunner(self.display, lambda: (self.scenes or [None])[-1], self.quit)
            runner.draw(self.scenes[-1])
            runner.press(key)
        return self

    def click(self, text):
        found = [
            (n, line.index(text)) for n, line in enumerate(self.frame().lines()) if text in line
        ]
        assert found, f"{text} is not in\n{self.text()}"
        return self.press(Click(*found[0]))

    def wait(self):
        """Let the time pass until the next thing happens."""
        scene = self.scenes[-1]
        scene.clock = scene.deadline()
        scene.advance(scene.clock)
        return self
