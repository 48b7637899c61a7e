"""Drawings of plain data. Matplotlib is imported only once something is drawn."""
