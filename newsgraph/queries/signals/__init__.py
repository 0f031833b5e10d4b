"""Entities' coverage as numbers over time: series, forecasts, and their worth beside other series."""
