"""The pages, and their larger sections."""
