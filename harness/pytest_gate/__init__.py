"""The pytest front: collection, execution and reporting, in one process or under xdist."""
