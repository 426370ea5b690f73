"""Measurements of the waveform. Nothing here knows the script or any limit."""
