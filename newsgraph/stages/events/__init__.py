"""What happened to whom: deals, results, appointments, lawsuits and the like."""
