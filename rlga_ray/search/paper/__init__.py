"""The GA of Quevedo et al. (GECCO 2021)."""
