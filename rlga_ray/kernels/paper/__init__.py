"""The operators of the paper's GA. A chromosome is a tour: every customer once, without depots."""
