/* pc24: a software x87 that equals Intel silicon. cbindgen generates this file; do not edit it. */

#ifndef PC24_H
#define PC24_H

#include <stdint.h>

/**
 * The control word that Direct3D leaves: 24 bits, to nearest.
 */
#define PC24_CONTROL 127

/**
 * What `pc24_compare` returns if either operand is a NaN.
 */
#define PC24_UNORDERED 2

/**
 * An x87 register.
 */
typedef struct pc24_f80 {
  uint64_t significand;
  uint16_t sign_exponent;
  /**
   * The status word bits that computing it set. An operand's are ignored.
   */
  uint16_t status;
} pc24_f80;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * `fld dword`.
 */
struct pc24_f80 pc24_from_f32(float x);

/**
 * `fld qword`.
 */
struct pc24_f80 pc24_from_f64(double x);

/**
 * `fild`.
 */
struct pc24_f80 pc24_from_i64(int64_t n);

/**
 * `fst dword`.
 */
float pc24_to_f32(struct pc24_f80 x, uint16_t control);

/**
 * `fst qword`.
 */
double pc24_to_f64(struct pc24_f80 x, uint16_t control);

/**
 * `fist dword`.
 */
int32_t pc24_to_i32(struct pc24_f80 x, uint16_t control);

/**
 * `__ftol`. A cast to `int` takes the low half.
 */
int64_t pc24_ftol(struct pc24_f80 x);

/**
 * `_ftol2`.
 */
int64_t pc24_ftol2(struct pc24_f80 x, uint16_t control);

/**
 * `_ftol2_sse`.
 */
int32_t pc24_ftol2_sse(struct pc24_f80 x, uint16_t control);

/**
 * `fadd`.
 */
struct pc24_f80 pc24_add(struct pc24_f80 a, struct pc24_f80 b, uint16_t control);

/**
 * `fsub`.
 */
struct pc24_f80 pc24_sub(struct pc24_f80 a, struct pc24_f80 b, uint16_t control);

/**
 * `fmul`.
 */
struct pc24_f80 pc24_mul(struct pc24_f80 a, struct pc24_f80 b, uint16_t control);

/**
 * `fdiv`.
 */
struct pc24_f80 pc24_div(struct pc24_f80 a, struct pc24_f80 b, uint16_t control);

/**
 * `fsqrt`.
 */
struct pc24_f80 pc24_sqrt(struct pc24_f80 x, uint16_t control);

/**
 * `fucom`: -1, 0 or 1 as `a` is below, equal to or above `b`, or `PC24_UNORDERED`.
 */
int32_t pc24_compare(struct pc24_f80 a, struct pc24_f80 b);

/**
 * `frndint`.
 */
struct pc24_f80 pc24_round_to_integer(struct pc24_f80 x, uint16_t control);

/**
 * `fsin`. The result keeps 64 bits.
 */
struct pc24_f80 pc24_sin(struct pc24_f80 x, uint16_t control);

/**
 * `fcos`. The result keeps 64 bits.
 */
struct pc24_f80 pc24_cos(struct pc24_f80 x, uint16_t control);

/**
 * `fptan`. The result keeps 64 bits.
 */
struct pc24_f80 pc24_tan(struct pc24_f80 x, uint16_t control);

/**
 * The sine of `fsincos`, whose last bit can differ from that of `fsin`.
 */
struct pc24_f80 pc24_sincos_sin(struct pc24_f80 x, uint16_t control);

/**
 * The cosine of `fsincos`, whose last bit can differ from that of `fcos`.
 */
struct pc24_f80 pc24_sincos_cos(struct pc24_f80 x, uint16_t control);

/**
 * `fpatan`. The result keeps 64 bits.
 */
struct pc24_f80 pc24_atan2(struct pc24_f80 y, struct pc24_f80 x, uint16_t control);

/**
 * `f2xm1`.
 */
struct pc24_f80 pc24_f2xm1(struct pc24_f80 x, uint16_t control);

/**
 * `fyl2x`.
 */
struct pc24_f80 pc24_fyl2x(struct pc24_f80 y, struct pc24_f80 x, uint16_t control);

/**
 * `fyl2xp1`.
 */
struct pc24_f80 pc24_fyl2xp1(struct pc24_f80 y, struct pc24_f80 x, uint16_t control);

/**
 * `fscale`.
 */
struct pc24_f80 pc24_scale(struct pc24_f80 x, struct pc24_f80 power, uint16_t control);

/**
 * `fprem`. If C2 is set in the result's status, call it again on the result.
 */
struct pc24_f80 pc24_fprem(struct pc24_f80 x, struct pc24_f80 modulus);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PC24_H */
