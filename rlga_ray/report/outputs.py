"""The report's files. A ledger of checksums tells them from files that a user made or edited."""

import hashlib
import json
import uuid
from collections import defaultdict
from contextlib import suppress

from rlga_ray.errors import Notify
from rlga_ray.experiment.folder import Folder

LEDGERS = "store/report"

Ledger = dict[str, dict[str, str]]  # file name: checksum of its content: recipe


class Outputs:
    """Ledgers are never rewritten, so two reports at once cannot lose each other's entries."""

    def __init__(self, folder: Folder, notify: Notify) -> None:
        self._folder, self._notify = folder, notify
        self._known: Ledger = defaultdict(dict)
        self._wanted: dict[str, tuple[bytes, str]] = {}
        self._read_ledgers()

    def earlier(self, name: str, recipe: str) -> bytes | None:
        """The file's content, if a report made it from the same `recipe`."""
        content = self._folder.read(name)
        is_same = content and self._known.get(name, {}).get(_checksum(content)) == recipe
        return content if is_same else None

    def add(self, name: str, content: bytes, recipe: str = "") -> None:
        self._wanted[name] = content, recipe

    def commit(self) -> None:
        """Write what was added, and remove the files of earlier reports that were not."""
        superseded = self._read_ledgers()  # again, as another report may have ended meanwhile
        ledger = {name: {_checksum(c): recipe} for name, (c, recipe) in self._wanted.items()}
        # Announced first, so that a report which is killed leaves no file unaccounted for.
        announcement = self._record(ledger)
        for name, (content, _) in self._wanted.items():
            present = self._folder.read(name)
            if present == content:
                continue
            if present is None or self._is_ours(name, present):
                self._folder.write(name, content)
            else:
                self._notify(
                    f"{self._folder.describe(name)} is not as a report wrote it, so it stays; "
                    "move it away to get a new one"
                )
        for name in self._known.keys() - self._wanted.keys():
            # A ledger may have come with a folder from someone else.
            if ".." not in name.split("/") and self._is_ours(name, self._folder.read(name)):
                self._folder.delete(name)
        self._record(ledger)  # another report may have retired the announcement by now
        for name in (*superseded, announcement):
            self._folder.delete(name)

    def _read_ledgers(self) -> list[str]:
        ledgers = [f"{LEDGERS}/{name}" for name in self._folder.sizes(LEDGERS)]
        for ledger in ledgers:
            with suppress(ValueError):
                for name, versions in json.loads(self._folder.read(ledger) or b"{}").items():
                    self._known[name] |= versions
        return ledgers

    def _is_ours(self, name: str, content: bytes | None) -> bool:
        return content is not None and _checksum(content) in self._known.get(name, {})

    def _record(self, ledger: Ledger) -> str:
        name = f"{LEDGERS}/{uuid.uuid4().hex}.json"
        self._folder.write(name, json.dumps(ledger).encode())
        return name


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
