"""`cpm-robots serve`: many terminals, unattended, from one loop."""
