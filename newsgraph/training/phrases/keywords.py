from newsgraph.training.phrases.shipped import count_keywords as count_keywords  # HANDOVER
