"""What the command line and the API both show."""
