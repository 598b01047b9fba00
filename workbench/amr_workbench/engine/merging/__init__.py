"""Merges the graphs that several parsers give for one sentence."""
