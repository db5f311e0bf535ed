/* vkblas: HIP's half type, on the host. */
#ifndef VKBLAS_HIP_FP16_H
#define VKBLAS_HIP_FP16_H

#include "../vkblas/numbers.h"
#include "hip_common.h"

VKBLAS_NARROW(__half, half_format, false);

#if defined(__cplusplus) && __cplusplus >= 201103L
typedef __half half;
inline __half __float2half(float value) { return __half(value); }
inline __half __float2half_rn(float value) { return __half(value); }
inline float __half2float(__half value) { return value; }
#endif

#endif
