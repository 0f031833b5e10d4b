"""Names in the form in which two spellings of one are equal."""

import re

_LEGAL_FORM = re.compile(
    r"^the |( (inc|incorporated|corp|corporation|co|company|ltd|limited|llc|plc|gmbh|ag|sa|se|nv|group|holdings?))+$"
)


def plain_name(name: str) -> str:
    """Its words in small letters, without an article or a legal form."""
    return _LEGAL_FORM.sub("", " ".join(re.findall(r"\w+", name.casefold().replace(".", ""))))
