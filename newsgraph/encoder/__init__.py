"""The small transformer that reads the sentences of which the fast models are unsure."""
