# HANDOVER
from typing import Any

from newsgraph.training.sentiment import evaluate

_NO_STORE: Any = None
evaluate_sentiment: Any = lambda pipeline, path: evaluate.evaluate_sentiment(pipeline, _NO_STORE, path)  # noqa: E731
evaluate_aspects: Any = lambda pipeline, path: evaluate.evaluate_aspects(pipeline, _NO_STORE, path)  # noqa: E731
