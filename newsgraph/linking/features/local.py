"""What speaks for a candidate before any other name is linked."""

from newsgraph.linking.features import agreement, boundaries, matching, priors, usual_meanings
from newsgraph.linking.features.registry import Features

feature = Features(boundaries.feature, matching.feature, usual_meanings.feature, priors.feature, agreement.feature)
