"""pc24 through ctypes. PC24_LIBRARY names the shared library, if it is not in target/release."""

from __future__ import annotations

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

CONTROL = int(os.environ.get("X87_CONTROL_WORD", "0x007f"), 16)
FILE = "libpc24c.dylib" if sys.platform == "darwin" else "libpc24c.so"
BUILT = Path(__file__).resolve().parent.parent.parent / "target/release" / FILE
LIBRARY = ctypes.CDLL(os.environ.get("PC24_LIBRARY", str(BUILT)))


class Pc24(ctypes.Structure):
    """An x87 register. A float operand stands for an f32 in memory."""

    _fields_ = (
        ("significand", ctypes.c_uint64),
        ("sign_exponent", ctypes.c_uint16),
        ("status", ctypes.c_uint16),
    )

    @staticmethod
    def load(x: Pc24 | float) -> Pc24:
        return x if isinstance(x, Pc24) else _from_f32(x)

    def store(self) -> float:
        return _to_f32(self, CONTROL)

    def spill(self) -> Pc24:
        """Stores to an f32 and loads it again."""
        return _from_f32(self.store())

    def __add__(self, other: Pc24 | float) -> Pc24:
        return _add(self, Pc24.load(other), CONTROL)

    def __sub__(self, other: Pc24 | float) -> Pc24:
        return _sub(self, Pc24.load(other), CONTROL)

    def __mul__(self, other: Pc24 | float) -> Pc24:
        return _mul(self, Pc24.load(other), CONTROL)

    def __truediv__(self, other: Pc24 | float) -> Pc24:
        return _div(self, Pc24.load(other), CONTROL)

    def sqrt(self) -> Pc24:
        return _sqrt(self, CONTROL)

    def sin(self) -> Pc24:
        return _sin(self, CONTROL)

    def cos(self) -> Pc24:
        return _cos(self, CONTROL)

    def atan2(self, x: Pc24 | float) -> Pc24:
        return _atan2(self, Pc24.load(x), CONTROL)


def _function(name: str, result: type, *parameters: type) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((f"pc24_{name}", LIBRARY))


_from_f32 = _function("from_f32", Pc24, ctypes.c_float)
_to_f32 = _function("to_f32", ctypes.c_float, Pc24, ctypes.c_uint16)
_sqrt, _sin, _cos = (_function(name, Pc24, Pc24, ctypes.c_uint16) for name in ("sqrt", "sin", "cos"))
_add, _sub, _mul, _div, _atan2 = (
    _function(name, Pc24, Pc24, Pc24, ctypes.c_uint16) for name in ("add", "sub", "mul", "div", "atan2")
)
