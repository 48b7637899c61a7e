"""Reading and writing whole files, with failures in the user's terms."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from rlga_ray.errors import InputError, read_input
from rlga_ray.problem.limits import MAX_FILE_BYTES


def read_limited(path: Path) -> bytes:
    with suppress(OSError):  # reading names the cause
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 30} GiB")
    return read_input(path)


def read_text(path: Path) -> str:
    try:
        return read_limited(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'{path}, line {line}: not UTF-8 text; save it as UTF-8 (in Excel, "CSV UTF-8")'
        ) from None


def require_place_for(path: Path) -> None:
    """Refuse a path that cannot be written. Missing folders are no obstacle."""
    try:
        folder = next(folder for folder in path.resolve().parents if folder.exists())
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is a folder or a device")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"cannot write {path}: {folder} is not a folder that you may write to")


def write_atomically(path: Path, content: bytes) -> None:
    target = path.resolve()  # a link stays a link
    unfinished = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            unfinished.unlink()
