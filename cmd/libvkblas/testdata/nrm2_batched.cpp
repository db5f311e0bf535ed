// The steps of hipBLAS's test of batched nrm2, through C and through Fortran: bad arguments, quick returns, both pointer modes, then a timed loop.
#include <chrono>
#include <cmath>
#include <limits>
#include <vector>

#include "hip_check.h"

extern "C" {
decltype(hipblasSnrm2Batched) fortran_s;
decltype(hipblasDnrm2Batched) fortran_d;
decltype(hipblasScnrm2Batched) fortran_c;
decltype(hipblasDznrm2Batched) fortran_z;
decltype(hipblasSnrm2Batched_64) fortran_s_64;
decltype(hipblasDznrm2Batched_64) fortran_z_64;
}

static hipblasHandle_t handle;

static void set_mode(hipblasPointerMode_t mode) { BLAS(SUCCESS, hipblasSetPointerMode(handle, mode)); }

template <typename T>
struct DeviceVector {
    T *data;
    size_t count;
    explicit DeviceVector(const std::vector<T> &values) : count(values.size())
    {
        HIP(hipMalloc(&data, count * sizeof(T)));
        HIP(hipMemcpy(data, values.data(), count * sizeof(T), hipMemcpyHostToDevice));
    }
    DeviceVector(DeviceVector &&other) : data(other.data), count(other.count) { other.data = nullptr; }
    ~DeviceVector() { HIP(hipFree(data)); }
    std::vector<T> download() const
    {
        std::vector<T> values(count);
        HIP(hipMemcpy(values.data(), data, count * sizeof(T), hipMemcpyDeviceToHost));
        return values;
    }
};

template <typename T, typename R, typename I>
struct Test {
    hipblasStatus_t (*nrm2)(hipblasHandle_t, I, const T *const[], I, I, R *);

    void bad_arguments() const
    {
        const DeviceVector<T> member{std::vector<T>(100)};
        const DeviceVector<T *> x({member.data, member.data});
        const DeviceVector<R> on_device{std::vector<R>(2)};
        R on_host[2];
        for (R *results : {on_host, on_device.data}) {
            set_mode(results == on_host ? HIPBLAS_POINTER_MODE_HOST : HIPBLAS_POINTER_MODE_DEVICE);
            BLAS(NOT_INITIALIZED, nrm2(nullptr, 100, x.data, 1, 2, results));
            BLAS(INVALID_VALUE, nrm2(handle, 100, nullptr, 1, 2, results));
            BLAS(INVALID_VALUE, nrm2(handle, 100, x.data, 1, 2, nullptr));
        }
    }

    // Both modes must give the same, and leave the element after the results alone.
    std::vector<R> in_both_modes(I n, T **x, I incx, I batch_count) const
    {
        std::vector<R> on_host(std::max<I>(batch_count, 0) + 1, -1);
        const DeviceVector<R> on_device(on_host);
        set_mode(HIPBLAS_POINTER_MODE_HOST);
        BLAS(SUCCESS, nrm2(handle, n, x, incx, batch_count, on_host.data()));
        set_mode(HIPBLAS_POINTER_MODE_DEVICE);
        BLAS(SUCCESS, nrm2(handle, n, x, incx, batch_count, on_device.data));
        CHECK(on_device.download() == on_host && on_host.back() == -1);
        on_host.pop_back();
        return on_host;
    }

    void compute(I n, I incx, I batch_count) const
    {
        const size_t parts = sizeof(T) / sizeof(R);
        std::vector<DeviceVector<R>> members;
        std::vector<T *> addresses;
        std::vector<long double> expected;
        for (I b = 0; b < batch_count; b++) {
            std::vector<R> x(parts * n * incx);
            long double squares = 0;
            for (size_t i = 0; i < x.size(); i++) {
                x[i] = static_cast<R>(std::rand() % 10 + 1);
                squares += i / parts % incx == 0 ? x[i] * x[i] : 0;
            }
            members.emplace_back(x);
            addresses.push_back(reinterpret_cast<T *>(members.back().data));
            expected.push_back(std::sqrt(squares));
        }
        const DeviceVector<T *> x(addresses);
        const std::vector<R> results = in_both_modes(n, x.data, incx, batch_count);
        for (I b = 0; b < batch_count; b++)
            CHECK(std::fabs(results[b] - expected[b]) <= 4 * std::numeric_limits<R>::epsilon() * expected[b]);
        if (incx == 1 && batch_count > 1)
            time(n, x.data, results);
    }

    void time(I n, T **x, const std::vector<R> &expected) const
    {
        const int hot = 10;
        const DeviceVector<R> results{std::vector<R>(expected.size())};
        const hipEvent_t start = new_event(0), stop = new_event(0);
        hipStream_t stream;
        BLAS(SUCCESS, hipblasGetStream(handle, &stream));
        const auto before = std::chrono::steady_clock::now();
        HIP(hipEventRecord(start, stream));
        for (int i = 0; i < hot; i++)
            BLAS(SUCCESS, nrm2(handle, n, x, 1, expected.size(), results.data));
        HIP(hipEventRecord(stop, stream));
        HIP(hipEventSynchronize(stop));
        const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - before;
        float ms;
        HIP(hipEventElapsedTime(&ms, start, stop));
        CHECK(ms > 0 && ms < 1.01 * wall.count() && results.download() == expected);
        printf("%d,%zu,%.1f\n", int(n), expected.size(), 1000 * ms / hot);
        CHECK(!hipEventDestroy(start) && !hipEventDestroy(stop));
    }
};

template <typename T, typename R, typename I>
static void test(const char *name, hipblasStatus_t (*nrm2)(hipblasHandle_t, I, const T *const[], I, I, R *))
{
    const Test<T, R, I> t{nrm2};
    printf("%s: N,batch_count,us\n", name);
    t.bad_arguments();
    for (I n : {-1, 0, 10, 7111})
        for (I incx : {-1, 0, 1, 2})
            for (I batch_count : {-1, 0, 1, 10})
                if (n > 0 && incx > 0 && batch_count > 0)
                    t.compute(n, incx, batch_count);
                else
                    CHECK(t.in_both_modes(n, nullptr, incx, batch_count) == std::vector<R>(std::max<I>(batch_count, 0)));
}

#define TEST(in_c, in_fortran) test(#in_c, in_c), test(#in_fortran, in_fortran)

int main()
{
    BLAS(SUCCESS, hipblasCreate(&handle));
    BLAS(SUCCESS, hipblasSetStream(handle, new_stream()));
    TEST(hipblasSnrm2Batched, fortran_s);
    TEST(hipblasDnrm2Batched, fortran_d);
    TEST(hipblasScnrm2Batched, fortran_c);
    TEST(hipblasDznrm2Batched, fortran_z);
    TEST(hipblasSnrm2Batched_64, fortran_s_64);
    TEST(hipblasDznrm2Batched_64, fortran_z_64);
    BLAS(SUCCESS, hipblasDestroy(handle));
}
