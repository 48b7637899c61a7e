"""The steps of long commands in their order, for the command line and the API alike."""
