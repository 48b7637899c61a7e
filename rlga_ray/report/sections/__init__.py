"""The sections of the report, each as a list of blocks."""
