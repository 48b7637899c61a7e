"""A results folder, on a disk or in an object store, whose files appear whole or not at all."""

import os
import posixpath
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from rlga_ray.errors import InputError, RunError

UNFINISHED = ".unfinished-"  # the prefix of a file that is still being written


def is_uri(location: str | Path) -> bool:
    return "://" in str(location)


class Folder:
    def __init__(self, location: str | Path) -> None:
        # A URI may hold a password or a token, which must not reach messages.
        self.label = str(location)
        if is_uri(location):
            scheme, rest = self.label.split("?")[0].split("://", 1)
            self.label = f"{scheme}://{rest.rpartition('@')[2]}"
            try:
                self._files, root = fs.FileSystem.from_uri(str(location))
            except (OSError, pa.ArrowException) as error:
                cause = str(error).replace(str(location), self.label)
                raise InputError(f"cannot open {self.label}: {cause}") from None
        else:
            self._files, root = fs.LocalFileSystem(), Path(location).resolve().as_posix()
        self._root = root.rstrip("/")
        self._is_local = isinstance(self._files, fs.LocalFileSystem)

    def describe(self, name: str) -> str:
        return posixpath.join(self.label, name)

    def sizes(self, subfolder: str = "") -> dict[str, int]:
        """The names in a subfolder, with their sizes; empty if it does not exist."""
        selector = fs.FileSelector(self._path(subfolder), allow_not_found=True)
        with self._explaining("list", subfolder):
            entries = self._files.get_file_info(selector)
        found = {entry.base_name: entry.size or 0 for entry in entries}
        return {name: found[name] for name in sorted(found) if not name.startswith(UNFINISHED)}

    def read(self, name: str) -> bytes | None:
        """None if there is no such file."""
        with (
            self._explaining("read", name),
            suppress(FileNotFoundError),
            self._files.open_input_stream(self._path(name), compression=None) as stream,
        ):
            return bytes(stream.read())
        return None

    def open(self, name: str) -> pa.NativeFile:
        return self._files.open_input_file(self._path(name))

    def write(self, name: str, content: bytes) -> None:
        path = self._path(name)
        with self._explaining("write", name):
            if self._is_local:
                self._write_durably(path, content)
            else:  # an object appears only once its upload is complete
                self._put(path, content)

    def delete(self, name: str) -> None:
        with self._explaining("delete", name), suppress(FileNotFoundError):
            self._files.delete_file(self._path(name))

    def set_aside(self, name: str) -> str:
        """Move a damaged file out of the way, and say where it went."""
        target = f"store/damaged/{uuid.uuid4().hex[:8]}-{posixpath.basename(name)}"
        self.write(target, self.read(name) or b"")
        self.delete(name)
        return self.describe(target)

    def remove_unfinished(self, subfolder: str) -> None:
        """Clear what a killed writer left. Only the holder of the lease may do so."""
        if self._is_local:
            for path in Path(self._path(subfolder)).glob(f"{UNFINISHED}*"):
                path.unlink(missing_ok=True)

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}".rstrip("/")

    def _put(self, path: str, content: bytes) -> None:
        with self._files.open_output_stream(path, compression=None) as stream:
            stream.write(content)

    def _write_durably(self, path: str, content: bytes) -> None:
        parent = posixpath.dirname(path)
        self._files.create_dir(parent)
        draft = f"{parent}/{UNFINISHED}{uuid.uuid4().hex}"
        try:
            self._put(draft, content)
            _sync(draft)
            self._files.move(draft, path)
            _sync(parent)
        finally:
            Path(draft).unlink(missing_ok=True)

    @contextmanager
    def _explaining(self, verb: str, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else str(error)
            raise RunError(f"cannot {verb} {self.describe(name)}: {cause}") from error


def _sync(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
