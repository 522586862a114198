"""ROBOTS, the CP/M game, its relatives and the CRT layer that they run on."""
