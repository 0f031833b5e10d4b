"""From rows to source records: a reader for each kind of dump or table that `load` takes."""
