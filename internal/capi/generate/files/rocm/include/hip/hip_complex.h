/* vkblas: HIP's complex types and their functions, on the host. */
#ifndef VKBLAS_HIP_COMPLEX_H
#define VKBLAS_HIP_COMPLEX_H

#include <math.h>

#include "../vkblas/numbers.h"
#include "hip_common.h"

VKBLAS_COMPLEX(hipFloatComplex, float, hip_complex_family);
VKBLAS_COMPLEX(hipDoubleComplex, double, hip_complex_family);
typedef hipFloatComplex hipComplex;

/* f is the ending of the functions on floats, here and in math.h. */
#define VKBLAS_COMPLEX_FUNCTIONS(Z, T, f)                                                                       \
    static inline Z make_##Z(T re, T im)                                                                        \
    {                                                                                                           \
        const Z z = {re, im};                                                                                   \
        return z;                                                                                               \
    }                                                                                                           \
    static inline T hipCreal##f(Z z) { return z.x; }                                                            \
    static inline T hipCimag##f(Z z) { return z.y; }                                                            \
    static inline T hipCsqabs##f(Z z) { return z.x * z.x + z.y * z.y; }                                         \
    static inline T hipCabs##f(Z z) { return hypot##f(z.x, z.y); }                                              \
    static inline Z hipConj##f(Z z) { return make_##Z(z.x, -z.y); }                                             \
    static inline Z hipCadd##f(Z a, Z b) { return make_##Z(a.x + b.x, a.y + b.y); }                             \
    static inline Z hipCsub##f(Z a, Z b) { return make_##Z(a.x - b.x, a.y - b.y); }                             \
    static inline Z hipCmul##f(Z a, Z b) { return make_##Z(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }     \
    static inline Z hipCfma##f(Z a, Z b, Z c) { return hipCadd##f(hipCmul##f(a, b), c); }                       \
    static inline Z hipCdiv##f(Z a, Z b)                                                                        \
    {                                                                                                           \
        /* Scaled, so that the square of b cannot overflow. */                                                  \
        const T size = fabs##f(b.x) > fabs##f(b.y) ? fabs##f(b.x) : fabs##f(b.y);                               \
        const Z unit = make_##Z(b.x / size, -b.y / size), q = hipCmul##f(make_##Z(a.x / size, a.y / size), unit); \
        return make_##Z(q.x / hipCsqabs##f(unit), q.y / hipCsqabs##f(unit));                                    \
    }
VKBLAS_COMPLEX_FUNCTIONS(hipFloatComplex, float, f)
VKBLAS_COMPLEX_FUNCTIONS(hipDoubleComplex, double, )
#undef VKBLAS_COMPLEX_FUNCTIONS

static inline hipComplex make_hipComplex(float re, float im) { return make_hipFloatComplex(re, im); }
static inline hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z) { return make_hipDoubleComplex(z.x, z.y); }
static inline hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z) { return make_hipFloatComplex((float)z.x, (float)z.y); }

#endif
