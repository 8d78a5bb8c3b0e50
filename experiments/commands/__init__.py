"""The functions under the command line."""
