"""Who bought, funded, founded or joined whom."""
