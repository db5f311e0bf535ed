/* vkblas: HIP's bfloat16 type, on the host. */
#ifndef VKBLAS_HIP_BFLOAT16_H
#define VKBLAS_HIP_BFLOAT16_H

#include "../vkblas/numbers.h"
#include "hip_common.h"

VKBLAS_NARROW(hip_bfloat16, bfloat16_format, true);

#endif
