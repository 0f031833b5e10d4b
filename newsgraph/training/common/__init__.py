"""What every trainer shares: labelled files, the split, metrics, optimisers and the rule for adopting a model."""
