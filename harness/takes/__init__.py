"""Draws takes from engines, and has clips measured and judged in batches."""
