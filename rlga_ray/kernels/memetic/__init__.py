"""The operators of the memetic engine.

Nodes 1 to n are customers, and each node above n is the depot of one route, whose name it also
is. A route is a ring through its depot. An individual is stored as every node's successor.
"""
