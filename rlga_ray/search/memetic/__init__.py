"""A GA with route-exchange crossover, whose local search is ruin and recreate under annealing."""
