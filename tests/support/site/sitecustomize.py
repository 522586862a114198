"""Lets a test type Return without first pausing, as a person would, to read the screen.

Real pauses would be slow, and too short on a busy machine. The `home` fixture puts this folder on
PYTHONPATH, so Python runs this file in each process that a test starts.
"""

import sys
from importlib.machinery import PathFinder

_GUARD = "robots.crt.widgets.return_guard"


def after_a_pause(admit):
    """`ReturnGuard.admit`, on a clock by which every key comes a minute after its screen."""
    return lambda guard, key, now: admit(guard, key, now + 60)


class _GuardFinder:
    """An import hook that changes the guard when it is imported, and imports nothing itself."""

    def find_spec(self, name, path, target=None):
        spec = PathFinder.find_spec(name, path) if name == _GUARD else None
        if spec:
            load = spec.loader.exec_module

            def load_and_change(module):
                load(module)
                module.ReturnGuard.admit = after_a_pause(module.ReturnGuard.admit)

            spec.loader.exec_module = load_and_change
        return spec


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, _GuardFinder())
