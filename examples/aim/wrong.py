"""A careful port that is still wrong: it rounds the cosine to f32, and the game does not."""

import math

from protocol import f32, serve

HALF_PI = f32(math.pi / 2)


def aim(pos_x: float, pos_y: float, heading: float) -> tuple[float, float]:
    angle = f32(heading - HALF_PI)
    x = f32(f32(math.cos(angle)) * 60) + pos_x
    y = f32(f32(math.sin(angle)) * 60) + pos_y
    return x, y


serve(aim)
