"""The instructions for Ricochet Robots. A line is a paragraph."""

HELP = """\
Robots (R G B Y, and the clear C) slide until a wall or a robot stops them. Bring the robot of \
the target's colour to the star; small letters are other targets. Any robot may move, each slide \
counts, and the target's robot must turn on its way.

To bid, press your buzzer key, a number and Return. The first bid starts the timer. The lowest \
bid is then shown, and wins a chip. Alone, you score by how near you come to the shortest route.

r g b y   choose a robot, or click it
arrows    slide it up, left, right, down; so do 8 4 6 2, \
{steps[1]} {steps[3]} {steps[5]} {steps[7]}, or a click
z t       take a move back; start again (after a round, for no points)
p         pass, or give up
Return    run the timer out, or hurry a computer
a         hints from here, move by move; alone, each costs a point
space     after a round: the shortest route; left and right step through it
"""
