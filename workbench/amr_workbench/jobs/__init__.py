"""Whole-corpus jobs: the verbs of the library, which the CLI calls too."""
