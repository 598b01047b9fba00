"""The command line: parses arguments, calls one job, prints its result."""
