/* HIP's device, errors, streams and events, and the small calls of rocBLAS's handle. */
#define _GNU_SOURCE
#include <pthread.h>
#include <rocsolver/rocsolver.h>
#include <time.h>
#include <unistd.h>

#include "hip_check.h"

static void without_a_device(void)
{
    int count = 7, version;
    char text[16];
    size_t size;
    setenv("VKBLAS_DEVICE", "no such card", 1);
    HIP_FAILS(NoDevice, "no such card", hipGetDeviceCount(&count));
    CHECK(count == 0 && hipDeviceSynchronize() == hipErrorNoDevice);
    HIP(hipRuntimeGetVersion(&version));
    CHECK(version == HIP_VERSION);
    OK(rocblas_get_version_string_size(&size));
    FAILS(invalid_size, "the text needs", rocblas_get_version_string(text, size - 1));
    GIVES(invalid_pointer, rocblas_get_version_string(NULL, size));
    OK(rocblas_get_version_string(text, size));
    CHECK(strlen(text) + 1 == size && atoi(text) == ROCBLAS_VERSION_MAJOR);
    OK(rocsolver_get_version_string(text, sizeof text));
    CHECK(atoi(text + 2) == ROCSOLVER_VERSION_MINOR);
    unsetenv("VKBLAS_DEVICE");
}

static void device(void)
{
    int count, number = 7;
    size_t available, total;
    char name[4];
    hipDeviceProp_t p;
    HIP(hipGetDeviceCount(&count));
    HIP(hipSetDevice(count - 1));
    HIP(hipGetDevice(&number));
    CHECK(count == 1 && number == 0);
    HIP_FAILS(InvalidDevice, "VKBLAS_DEVICE", hipSetDevice(1));
    HIP_FAILS(InvalidDevice, "device -1", hipGetDeviceProperties(&p, -1));
    HIP_FAILS(InvalidValue, "null", hipGetDeviceProperties(NULL, 0));
    memset(&p, 1, sizeof p);
    HIP(hipGetDeviceProperties(&p, 0));
    HIP(hipDeviceGetName(name, sizeof name, 0));
    HIP(hipMemGetInfo(&available, &total));
    CHECK(strlen(name) == 3 && strncmp(name, p.name, 3) == 0 && p.totalGlobalMem == total && available < total);
    CHECK(p.warpSize >= 4 && p.warpSize <= 128 && p.sharedMemPerBlock >= 16384 && p.maxThreadsPerBlock == 256 && p.maxGridSize[0] == 65535);
    CHECK(p.canMapHostMemory == 1 && p.managedMemory == 0 && p.asicRevision == 0);
    number = 7;
    HIP(hipChooseDevice(&number, &p));
    CHECK(number == 0);
    number = 7;
    HIP(hipDeviceGetAttribute(&number, hipDeviceAttributeManagedMemory, 0));
    CHECK(number == 0);
    HIP_FAILS(NotSupported, "attribute 5", hipDeviceGetAttribute(&number, hipDeviceAttributeClockRate, 0));
}

static void *has_no_error(void *unused)
{
    HIP(hipPeekAtLastError());
    return unused;
}

static void last_error(void)
{
    pthread_t other;
    CHECK(hipSetDevice(1) == hipErrorInvalidDevice);
    HIP(hipSetDevice(0));
    CHECK(pthread_create(&other, NULL, has_no_error, NULL) == 0 && pthread_join(other, NULL) == 0);
    CHECK(hipPeekAtLastError() == hipErrorInvalidDevice && hipGetLastError() == hipErrorInvalidDevice && hipGetLastError() == hipSuccess);
    CHECK(strcmp(hipGetErrorName(hipErrorMemoryAllocation), "hipErrorOutOfMemory") == 0);
    CHECK(strcmp(hipGetErrorString(hipErrorOutOfMemory), "out of memory") == 0);
    CHECK(strcmp(hipGetErrorString((hipError_t)77), "hipErrorUnknown") == 0);
}

static void streams(rocblas_handle handle)
{
    hipStream_t stream, found;
    unsigned flags;
    HIP_FAILS(InvalidValue, "flags 0x2", hipStreamCreateWithFlags(&stream, 2));
    HIP(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, -1));
    HIP(hipStreamGetFlags(stream, &flags));
    OK(rocblas_set_stream(handle, stream));
    OK(rocblas_get_stream(handle, &found));
    CHECK(flags == hipStreamNonBlocking && found == stream);

    const float two = 2;
    float *host = pinned(2 * sizeof *host), *x = device_zeros(sizeof *x);
    host[0] = 3, host[1] = 0;
    OK(rocblas_set_vector_async(1, sizeof *x, host, 1, x, 1, stream));
    OK(rocblas_sscal(handle, 1, &two, x, 1));
    OK(rocblas_get_vector_async(1, sizeof *x, x, 1, host + 1, 1, stream));
    while (hipStreamQuery(stream) == hipErrorNotReady)
        usleep(100);
    CHECK(host[1] == 6 && hipGetLastError() == hipErrorInvalidValue);

    OK(rocblas_set_stream(handle, hipStreamPerThread));
    HIP(hipStreamDestroy(stream));
    HIP_FAILS(InvalidHandle, "destroyed", hipStreamSynchronize(stream));
    HIP_FAILS(InvalidHandle, "null", hipStreamDestroy(NULL));
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void events(void)
{
    hipEvent_t start = new_event(0), stop = new_event(hipEventBlockingSync), untimed = new_event(hipEventDisableTiming);
    float ms;
    HIP(hipEventQuery(start));
    HIP_FAILS(InvalidHandle, "start was never recorded", hipEventElapsedTime(&ms, start, stop));

    const double before = milliseconds();
    HIP(hipEventRecord(start, NULL));
    HIP(hipEventSynchronize(start));
    usleep(30 * 1000);
    HIP(hipEventRecord(stop, NULL));
    hipError_t answer;
    while ((answer = hipEventElapsedTime(&ms, start, stop)) == hipErrorNotReady)
        usleep(100);
    CHECK(answer == hipSuccess && ms > 29 && ms < 1.01 * (milliseconds() - before));

    HIP(hipEventRecord(untimed, NULL));
    HIP(hipStreamWaitEvent(new_stream(), untimed, 0));
    HIP(hipEventSynchronize(untimed));
    HIP_FAILS(InvalidHandle, "hipEventDisableTiming", hipEventElapsedTime(&ms, start, untimed));
    HIP_FAILS(InvalidValue, "flags 0x4", hipEventCreateWithFlags(&untimed, hipEventInterprocess));
    HIP(hipEventRecord(stop, NULL));
    HIP(hipEventDestroy(stop));
    HIP_FAILS(InvalidHandle, "destroyed", hipEventQuery(stop));
    HIP_FAILS(InvalidHandle, "stream", hipEventRecord(start, (hipStream_t)start));
}

static void modes(rocblas_handle handle)
{
    rocblas_math_mode math;
    rocblas_performance_metric metric;
    OK(rocblas_set_math_mode(handle, rocblas_xf32_xdl_math_op));
    OK(rocblas_get_math_mode(handle, &math));
    FAILS(invalid_value, "math_mode 2", rocblas_set_math_mode(handle, (rocblas_math_mode)2));
    OK(rocblas_set_performance_metric(handle, rocblas_cu_efficiency_performance_metric));
    FAILS(invalid_value, "metric 3", rocblas_set_performance_metric(handle, (rocblas_performance_metric)3));
    OK(rocblas_get_performance_metric(handle, &metric));
    CHECK(math == rocblas_default_math && metric == rocblas_cu_efficiency_performance_metric);
}

static void per_batch_scalars(void)
{
    rocblas_handle handle = new_handle();
    const rocblas_operation N = rocblas_operation_none;
    const float one = 1, *alpha = upload((float[]){2, -1, -1, 3}, 16), *beta = upload((float[]){10, 0}, 8), *x = upload(&one, 4);
    float *y = upload((float[]){1, 1}, 8);
    rocblas_stride stride;
    OK(rocblas_set_batch_alpha_stride(handle, 3));
    BLAS(SUCCESS, hipblasSetBatchBetaStride(handle, 1));
    FAILS(invalid_size, "beta_stride -1", rocblas_set_batch_beta_stride(handle, -1));
    BLAS(SUCCESS, hipblasGetBatchAlphaStride(handle, &stride));
    CHECK(stride == 3);

    /* Scalars on the host, and a rotation's, are shared as ever. */
    OK(rocblas_saxpy_strided_batched(handle, 1, &one, x, 1, 0, y, 1, 1, 2));
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    OK(rocblas_srot_strided_batched(handle, 1, y, 1, 1, device_zeros(8), 1, 1, x, beta + 1, 2));
    CHECK(fetch(y) == 2 && fetch(y + 1) == 2);
    OK(rocblas_saxpy_strided_batched(handle, 1, alpha, x, 1, 0, y, 1, 1, 2));
    CHECK(fetch(y) == 4 && fetch(y + 1) == 5);
    OK(rocblas_sgemv_strided_batched(handle, N, 1, 1, alpha, x, 1, 0, x, 1, 0, beta, y, 1, 1, 2));
    CHECK(fetch(y) == 42 && fetch(y + 1) == 3);
    OK(rocblas_sgemm_strided_batched(handle, N, N, 1, 1, 1, alpha, x, 1, 0, x, 1, 0, beta, y, 1, 1, 2));
    CHECK(fetch(y) == 422 && fetch(y + 1) == 3);
    FAILS(invalid_size, "alpha has 3 elements, and the call needs 4", rocblas_sscal_strided_batched(handle, 1, alpha + 1, y, 1, 1, 2));
    OK(rocblas_set_batch_alpha_stride(handle, 0));
    OK(rocblas_sscal_strided_batched(handle, 1, alpha, y, 1, 1, 2));
    CHECK(fetch(y + 1) == 6);
}

static void reset(void)
{
    void *x = device_zeros(4), *host = pinned(4);
    hipStream_t stream = new_stream();
    hipEvent_t event = new_event(0);
    HIP(hipDeviceReset());
    CHECK(hipFree(x) == hipErrorInvalidValue && hipHostFree(host) == hipErrorInvalidValue);
    CHECK(hipStreamDestroy(stream) == hipErrorInvalidHandle && hipEventDestroy(event) == hipErrorInvalidHandle);
    CHECK(fetch(device_zeros(4)) == 0);
}

int main(void)
{
    without_a_device();
    device();
    last_error();
    rocblas_handle handle = new_handle();
    streams(handle);
    events();
    modes(handle);
    per_batch_scalars();
    reset();
}
