/* What the programs for the ROCm root share. It compiles as C99 and as C++. */
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

#include "check.h"

#define HIP(call) CHECK((call) == hipSuccess)
#define HIP_FAILS(error, cause, call) (CHECK((call) == hipError##error), CHECK(strstr(vkblas_last_error(), cause) != NULL))
#define BLAS(status, call) CHECK((call) == HIPBLAS_STATUS_##status)

static inline hipStream_t new_stream(void)
{
    hipStream_t stream;
    HIP(hipStreamCreate(&stream));
    return stream;
}

static inline hipEvent_t new_event(unsigned flags)
{
    hipEvent_t event;
    HIP(hipEventCreateWithFlags(&event, flags));
    return event;
}

static inline void *pinned(size_t bytes)
{
    void *host;
    HIP(hipHostMalloc(&host, bytes, hipHostMallocDefault));
    return host;
}
