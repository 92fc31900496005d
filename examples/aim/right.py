"""The mended port: pc24 does the arithmetic, so each value is what the register held."""

import math

from protocol import f32, serve

from pc24 import Pc24

HALF_PI = f32(math.pi / 2)


def aim(pos_x: float, pos_y: float, heading: float) -> tuple[float, float]:
    angle = Pc24.load(heading) - HALF_PI
    x = angle.cos() * 60 + pos_x
    y = angle.sin().spill() * 60 + pos_y
    return x.store(), y.store()


serve(aim)
