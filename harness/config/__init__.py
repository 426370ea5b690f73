"""Reads `voices.yaml` and the probe files."""
