"""The reports of a run, a scan and a comparison, one file a format."""
