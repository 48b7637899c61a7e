"""Distributed experiments with genetic algorithms on the capacitated vehicle routing problem."""

__version__ = "0.1.0"
