"""Sheets of entities as people type them: their headers, aliases and tickers."""
