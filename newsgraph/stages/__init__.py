"""The stages that follow linking, their registry, and the record that they fill."""
