"""Train and score sentiment towards names, whole texts and aspects."""
