"""One instance solved within a budget, for the command line and the API alike."""
