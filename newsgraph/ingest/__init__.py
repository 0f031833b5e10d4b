"""Readers for the formats that users have, and the runs that carry what they read to the store."""
