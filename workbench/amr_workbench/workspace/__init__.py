"""Use cases that join the engine and the store. The CLI and the UI both call these."""
