"""Makes the data of the phoneme head, trains it and calibrates it: `python -m training --help`."""
