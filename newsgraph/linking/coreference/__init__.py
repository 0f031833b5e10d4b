"""Fast coreference for English: the name that "she", "its" or "the company" stands for."""

from newsgraph.linking.coreference.chains import chains_of
from newsgraph.linking.coreference.resolver import UNRESOLVED, Coreference
from newsgraph.linking.coreference.words import FIRM, HE, HER, HIS, IT, ITS, PERSONAL, SHE

__all__ = ["FIRM", "HE", "HER", "HIS", "IT", "ITS", "PERSONAL", "SHE", "UNRESOLVED", "Coreference", "chains_of"]
