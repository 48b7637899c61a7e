"""Tables and statistics from stored results. Nothing here runs a trial."""
