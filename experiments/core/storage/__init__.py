"""What a result folder holds, and how a result is put there."""
