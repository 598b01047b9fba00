"""Statistics, significance, error analysis and synthetic graphs."""
