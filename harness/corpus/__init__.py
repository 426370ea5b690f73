"""Tools for a training corpus. They call the gate's own engines and checks."""
