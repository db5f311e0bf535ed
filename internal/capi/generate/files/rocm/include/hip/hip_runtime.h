/* vkblas in the place of HIP. It has only the host's side. */
#ifndef VKBLAS_HIP_RUNTIME_H
#define VKBLAS_HIP_RUNTIME_H

/* Programs count on getting these from here. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "hip_runtime_api.h"
#include "library_types.h"

#endif
