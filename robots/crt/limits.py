"""The limit on a screen's size. It stands alone so that links/ need not import describe/."""

MAX_SIDE = 1000  # the most rows, and the most columns
