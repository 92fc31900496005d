"""The port protocol, for a function of f32 inputs and outputs."""

import ctypes
import struct
import sys
from collections.abc import Callable


def f32(x: float) -> float:
    """Rounds to the nearest f32, as a store does."""
    return ctypes.c_float(x).value


def serve(port: Callable[..., tuple[float, ...]]) -> None:
    for line in sys.stdin:
        inputs = (struct.unpack(">f", bytes.fromhex(word[2:]))[0] for word in line.split())
        print(*("0x" + struct.pack(">f", f32(x)).hex() for x in port(*inputs)))
