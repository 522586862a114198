"""The rules of every game: no I/O, no clock and no global random."""
