// What hipBLAS has of its own: statuses, enums, two generations of types, and GemmEx.
#include <vector>

#include "hip_check.h"

static hipblasHandle_t handle;

template <typename T>
static T *on_device(std::vector<T> values)
{
    T *x;
    HIP(hipMalloc(&x, values.size() * sizeof(T)));
    BLAS(SUCCESS, hipblasSetVector(values.size(), sizeof(T), values.data(), 1, x, 1));
    return x;
}

static void handles()
{
    hipblasPointerMode_t pointers;
    hipblasMath_t math;
    BLAS(HANDLE_IS_NULLPTR, hipblasCreate(nullptr));
    BLAS(NOT_INITIALIZED, hipblasDestroy(nullptr));
    BLAS(NOT_INITIALIZED, hipblasSetStream(nullptr, nullptr));
    BLAS(SUCCESS, hipblasCreate(&handle));
    BLAS(INVALID_ENUM, hipblasSetPointerMode(handle, hipblasPointerMode_t(2)));
    OK(rocblas_set_pointer_mode(rocblas_handle(handle), rocblas_pointer_mode_device));
    BLAS(SUCCESS, hipblasGetPointerMode(handle, &pointers));
    BLAS(SUCCESS, hipblasSetPointerMode(handle, HIPBLAS_POINTER_MODE_HOST));
    BLAS(SUCCESS, hipblasSetMathMode(handle, HIPBLAS_XF32_XDL_MATH));
    BLAS(NOT_SUPPORTED, hipblasSetMathMode(handle, HIPBLAS_TF32_TENSOR_OP_MATH));
    BLAS(SUCCESS, hipblasGetMathMode(handle, &math));
    CHECK(pointers == HIPBLAS_POINTER_MODE_DEVICE && math == HIPBLAS_DEFAULT_MATH);
    CHECK(strcmp(hipblasStatusToString(HIPBLAS_STATUS_INVALID_ENUM), "HIPBLAS_STATUS_INVALID_ENUM") == 0);
}

static void statuses()
{
    const float one = 1;
    float *x = on_device<float>({1}), sum;
    BLAS(INVALID_ENUM, hipblasSsyr(nullptr, hipblasFillMode_t(0), 1, &one, x, 1, x, 1));
    CHECK(strcmp(vkblas_last_error(), "hipblasSsyr: uplo 0: invalid enum") == 0);
    BLAS(NOT_INITIALIZED, hipblasSsyr(nullptr, HIPBLAS_FILL_MODE_FULL, 1, &one, x, 1, x, 1));
    BLAS(INVALID_VALUE, hipblasSsyr(handle, HIPBLAS_FILL_MODE_FULL, 1, &one, x, 1, x, 1));
    BLAS(INVALID_VALUE, hipblasSsyr(handle, HIPBLAS_FILL_MODE_LOWER, -1, &one, x, 1, x, 1));
    BLAS(INVALID_VALUE, hipblasSasum(handle, 1, nullptr, 1, &sum));
    BLAS(INVALID_ENUM, hipblasScalEx(handle, 1, &one, HIP_R_4I, x, HIP_R_32F, 1, HIP_R_32F));
    BLAS(NOT_SUPPORTED, hipblasScalEx(handle, 1, &one, HIP_R_64F, x, HIP_R_32F, 1, HIP_R_32F));

    const int n = 1 << 20;
    float *ones = on_device(std::vector<float>(n, 1));
    OK(rocblas_start_device_memory_size_query(rocblas_handle(handle)));
    BLAS(SUCCESS, hipblasSasum(handle, n, nullptr, 1, nullptr));
    size_t need;
    OK(rocblas_stop_device_memory_size_query(rocblas_handle(handle), &need));
    BLAS(SUCCESS, hipblasSetWorkspace(handle, x, sizeof *x));
    BLAS(SUCCESS, hipblasSasum(handle, n, ones, 1, &sum));
    CHECK(need > sizeof *x && sum == n);
}

static void complex_types()
{
    hipblasComplex old(1, 2), *x = on_device<hipblasComplex>({old});
    hipComplex current = make_hipComplex(0, 1), *y = on_device<hipComplex>({current});
    BLAS(SUCCESS, hipblasCdotu(handle, 1, x, 1, x, 1, &old));
    BLAS(SUCCESS, hipblasCscal(handle, 1, &current, y, 1));
    BLAS(SUCCESS, hipblasCdotc_v2_64(handle, 1, y, 1, x, 1, &current));
    CHECK(old.real() == -3 && old.imag() == 4 && current.x == -1 && current.y == -2);
}

static void gemm_ex()
{
    const hipblasOperation_t N = HIPBLAS_OP_N;
    const hipblasGemmAlgo_t algo = HIPBLAS_GEMM_DEFAULT;
    const float scalars[] = {2, 0, 1, 0}, *alpha = scalars, *beta = scalars + 2;
    float *a = on_device<float>({3, 0}), *c = on_device<float>({1, 0});
#define PRODUCT(type) handle, N, N, 1, 1, 1, alpha, a, type, 1, a, type, 1, beta, c, type, 1
#ifndef HIPBLAS_V2
    BLAS(SUCCESS, hipblasGemmEx(PRODUCT(HIPBLAS_R_32F), HIPBLAS_R_32F, algo));
#else
    BLAS(SUCCESS, hipblasGemmEx(PRODUCT(HIPBLAS_R_32F), HIPBLAS_COMPUTE_32F, algo));
#endif
    BLAS(SUCCESS, hipblasGemmEx(PRODUCT(HIP_R_32F), HIPBLAS_COMPUTE_32F, algo));
    BLAS(SUCCESS, hipblasGemmEx_v2(PRODUCT(HIP_C_32F), HIPBLAS_COMPUTE_32F, algo));
    BLAS(SUCCESS, hipblasGemmExWithFlags(PRODUCT(HIP_R_32F), HIPBLAS_COMPUTE_32F, algo, HIPBLAS_GEMM_FLAGS_CHECK_SOLUTION_INDEX));
    BLAS(INVALID_ENUM, hipblasGemmExWithFlags(PRODUCT(HIP_R_32F), HIPBLAS_COMPUTE_32F, algo, hipblasGemmFlags_t(6)));
    BLAS(INVALID_ENUM, hipblasGemmEx(PRODUCT(HIP_R_32F), HIPBLAS_COMPUTE_32F, hipblasGemmAlgo_t(0)));
    BLAS(NOT_SUPPORTED, hipblasGemmEx(PRODUCT(HIP_R_32F), HIPBLAS_COMPUTE_32F_FAST_TF32, hipblasGemmAlgo_t(0)));
    BLAS(NOT_SUPPORTED, hipblasGemmEx(PRODUCT(HIP_R_32F), HIPBLAS_COMPUTE_64F, algo));
    CHECK(fetch(c) == 1 + 3 * 18);

    BLAS(SUCCESS, hipblasTrsmEx(handle, HIPBLAS_SIDE_LEFT, HIPBLAS_FILL_MODE_LOWER, N, HIPBLAS_DIAG_UNIT, 1, 1, alpha, a, 1, c, 1, nullptr, 0, HIP_R_32F));
    CHECK(fetch(c) == 110);
}

// Its destructor runs after the library's own exit handler, as those of a program's globals do.
static struct Global {
    hipStream_t stream;
    hipEvent_t event;
    void *host, *device;
    ~Global()
    {
        CHECK(!hipStreamDestroy(stream) && !hipEventDestroy(event) && !hipHostFree(host) && !hipFree(device) && !hipblasDestroy(handle));
    }
} global;

int main()
{
    global.stream = new_stream(), global.event = new_event(0), global.host = pinned(1), global.device = device_zeros(1);
    handles();
    statuses();
    complex_types();
    gemm_ex();
}
