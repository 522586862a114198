"""From a command line to an open terminal."""
