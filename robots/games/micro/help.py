"""The instructions for Micro Robots. A line is a paragraph."""

HELP = """\
The robot moves along a row or column, any distance, to a cell of the same colour or number. Two \
dice give the target, which is ringed. In the expert game the route must also visit the cell VIA.

When you have a route, press your buzzer key and announce its length. Then show it in time, in \
exactly that many moves. Right wins a chip; wrong, or a forbidden step, gives one of yours to an \
opponent. Five chips win. Alone, you score by how near you come to the shortest route.

w6        type a cell's colour and number, or click it, to move there
p         pass; p and Return gives up a route
Return    hurry a computer along
z l       alone: take a move back; before the first, lay the tiles yourself
a         a hint: the length, then move by move; alone, each costs a point
space     after a round: the shortest route, which the arrows step through
t         after a round: try it again, for no points
"""
