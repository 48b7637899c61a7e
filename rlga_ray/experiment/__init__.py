"""From an experiment file to a plan of trials, and from finished trials to stored results."""
