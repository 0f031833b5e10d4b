"""From rows to facts: a reader for each kind of dump or table that `load` takes."""
