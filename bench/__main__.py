"""python -m bench [PART...]"""

import os
import sys
import tempfile
from importlib import import_module

PARTS = (
    "console",
    "original",
    "line_bytes",
    "terminfo",
    "emulator",
    "term",
    "flood",
    "serve",
    "solver",
    "bot",
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"no benchmark {', '.join(unknown)}; the parts are {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        for part in sys.argv[1:] or PARTS:
            print(f"\n== {part}", flush=True)
            import_module(f"bench.{part}").main()
