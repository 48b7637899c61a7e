"""Controllers observe how a search is going and decide its rates. They know nothing of routing."""
