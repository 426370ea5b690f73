"""Hears the phonemes of Japanese speech, and compares them with the script's readings."""
