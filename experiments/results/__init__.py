"""What the commands return: tables, words and files."""
