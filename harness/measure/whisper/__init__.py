"""Whisper: weights, encoding, decoding and alignment. `recognizer` imports without torch."""
