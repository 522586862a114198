"""Run on Windows: cpm-robots, with a copy of all that it writes to the console put in a file.

Wine's console does not interpret escape sequences, so the copy is what a screen is judged by.
"""

import sys

from robots.cli import main
from robots.crt.links.windows import Console

with open(sys.argv[1], "ab", buffering=0) as copy:
    write = Console.write

    def write_twice(console, data):
        count = write(console, data)
        copy.write(data[:count])
        return count

    Console.write = write_twice
    sys.exit(main(sys.argv[2:]))
