"""What more than one policy needs."""
