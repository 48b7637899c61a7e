"""Users' names as parts of file names."""

import hashlib
import re
from collections import Counter

_MOST_LETTERS = 48  # of up to four bytes each


def file_stems(names: list[str]) -> dict[str, str]:
    """Plain names stay as they are. Others get a checksum, so that no two share a file."""
    uses = Counter(name.casefold() for name in names)  # some file systems ignore case
    stems = {}
    for name in names:
        stem = re.sub(r"^[.-]|[^\w.-]", "_", name)[:_MOST_LETTERS]
        if stem != name or uses[name.casefold()] > 1:
            stem += "-" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
        stems[name] = stem
    return stems
