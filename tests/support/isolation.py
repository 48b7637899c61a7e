"""Importing this moves the process, where Linux allows it, to a network with only loopback."""

import ctypes
import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

NEW_NETWORK, NEW_USER = 0x40000000, 0x10000000
SET_INTERFACE_FLAGS, UP = 0x8914, 0x1


def _isolate():
    if sys.platform != "linux":
        return False
    if [name for _, name in socket.if_nameindex()] == ["lo"]:
        return True
    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None).unshare(NEW_NETWORK | (NEW_USER if user else 0)) != 0:
        return False
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    return True


IS_ISOLATED = _isolate()
