"""Training of coreference and of the speakers of quotations, which are labelled on the same passages."""
