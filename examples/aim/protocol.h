/* The port protocol around `aim`, which the including file defines. */
#include <inttypes.h>
#include <stdio.h>

struct point {
    float x, y;
};

static struct point aim(float pos_x, float pos_y, float heading);

union word {
    uint32_t bits;
    float value;
};

int main(void) {
    union word pos_x, pos_y, heading;
    while (scanf("%" SCNx32 " %" SCNx32 " %" SCNx32, &pos_x.bits, &pos_y.bits, &heading.bits) == 3) {
        struct point point = aim(pos_x.value, pos_y.value, heading.value);
        union word x = {.value = point.x}, y = {.value = point.y};
        printf("0x%08" PRIx32 " 0x%08" PRIx32 "\n", x.bits, y.bits);
    }
    return 0;
}
