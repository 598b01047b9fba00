"""MultiDiGraphs, runs and reviews in SQLite. It does not interpret graph attributes."""
