/* A port that computes in double, and rounds only where the game stores.
 * cc -ffp-contract=off wrong.c -o wrong -lm */
#include <math.h>

#include "protocol.h"

static struct point aim(float pos_x, float pos_y, float heading) {
    double angle = (double)heading - 1.5707964f;
    float sine = (float)sin(angle);
    return (struct point){(float)(cos(angle) * 60 + pos_x), (float)(sine * 60.0 + pos_y)};
}
