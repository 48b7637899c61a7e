"""Allocation-free functions on arrays, written once and compiled for CPU and CUDA.

Decisions use integers only, so every device takes the same ones.
"""
