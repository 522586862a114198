"""The instructions for Micro Robots. A line is a paragraph."""

HELP = """\
The robot, shown as [W6], moves along a row or column to a cell of the same colour or number. \
Find a route to the target, *G1*. In the expert game it must visit a third cell, <R2>.

When you have one, press your buzzer key and announce its length. Then show it in time, in \
exactly that many moves. Right wins a chip; wrong costs you one. Five chips win the game. Alone, \
you score by how near you come to the shortest route.

w6        type a cell, or click it, to move there
p         pass; p and Return gives up a route
Return    hurry a computer along
z         take a move back (alone)
a         advice: the length, then the first move
"""
