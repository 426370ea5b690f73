"""Whisper: weights, encoding, decoding and alignment. Only `source` loads without torch."""
