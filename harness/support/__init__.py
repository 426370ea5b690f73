"""Files, YAML, errors, secrets and devices: what any layer may need."""
