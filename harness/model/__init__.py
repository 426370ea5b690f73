"""The data that every layer passes on: scripts, measurements and findings."""
