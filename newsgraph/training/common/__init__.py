"""What every trainer shares: labelled files, data sets, metrics and optimisers."""
