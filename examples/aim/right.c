/* The mended port.
 * cc right.c -I../../capi/include ../../target/release/libpc24c.a -o right -lm */
#include <pc24.h>

#include "protocol.h"

static float reach_from(float origin, pc24_f80 direction) {
    pc24_f80 offset = pc24_mul(direction, pc24_from_f32(60), PC24_CONTROL);
    return pc24_to_f32(pc24_add(offset, pc24_from_f32(origin), PC24_CONTROL), PC24_CONTROL);
}

static struct point aim(float pos_x, float pos_y, float heading) {
    pc24_f80 angle = pc24_sub(pc24_from_f32(heading), pc24_from_f32(1.5707964f), PC24_CONTROL);
    float sine = pc24_to_f32(pc24_sin(angle, PC24_CONTROL), PC24_CONTROL);
    return (struct point){reach_from(pos_x, pc24_cos(angle, PC24_CONTROL)), reach_from(pos_y, pc24_from_f32(sine))};
}
