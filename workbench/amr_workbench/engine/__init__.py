"""Alignment, scores and ensembles. Knows no files, database or UI."""
