"""What people decided in review, as the store keeps it."""
