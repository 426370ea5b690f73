"""Turns audio and a script into measurements. Nothing in this layer knows a limit."""
