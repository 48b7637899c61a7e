"""The `rlga` command: arguments and printing only. Heavy imports wait until a command runs."""
