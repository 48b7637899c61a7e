"""Tables, statistics and figures from stored results. Nothing here runs a trial."""
