"""The AMR itself: Penman in and out, triples, pairing and checks."""
