"""The subcommands' options and help, and the handling of the terminal."""
