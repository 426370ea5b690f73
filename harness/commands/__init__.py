"""The subcommands of `voices`, one file each. `run` returns the exit status."""
