"""Protocols that other tools already speak."""
