// The steps of hipBLAS's test of batched nrm2: quick returns, both pointer modes, then a timed loop.
#include <chrono>
#include <cmath>
#include <limits>
#include <vector>

#include "check.h"

template <typename T, typename R>
using Nrm2Batched = rocblas_status (*)(rocblas_handle, rocblas_int, const T *const[], rocblas_int, rocblas_int, R *);

template <typename R>
static std::vector<R> download(const R *device, size_t count)
{
    std::vector<R> values(count);
    OK(vkblas_memcpy(values.data(), device, count * sizeof(R), vkblas_memcpy_device_to_host));
    return values;
}

template <typename T, typename R>
static void quick_return(Nrm2Batched<T, R> nrm2, rocblas_handle handle, int n, int incx, int batch_count)
{
    const size_t written = batch_count > 0 ? batch_count : 0;
    std::vector<R> on_host(written + 1, std::numeric_limits<R>::quiet_NaN());
    R *on_device = static_cast<R *>(upload(on_host.data(), on_host.size() * sizeof(R)));

    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    OK(nrm2(handle, n, nullptr, incx, batch_count, on_device));
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_host));
    OK(nrm2(handle, n, nullptr, incx, batch_count, on_host.data()));

    for (const std::vector<R> &results : {on_host, download(on_device, written + 1)}) {
        for (size_t b = 0; b < written; b++)
            CHECK(results[b] == 0);
        CHECK(std::isnan(results[written]));
    }
    OK(vkblas_free(on_device));
}

template <typename T, typename R>
static void compute(Nrm2Batched<T, R> nrm2, rocblas_handle handle, int n, int incx, int batch_count)
{
    const size_t parts = sizeof(T) / sizeof(R);
    std::vector<T *> members;
    std::vector<long double> expected;
    for (int b = 0; b < batch_count; b++) {
        std::vector<R> x(parts * n * incx);
        long double squares = 0;
        for (size_t i = 0; i < x.size(); i++) {
            x[i] = static_cast<R>(std::rand() % 10 + 1);
            squares += i / parts % incx == 0 ? x[i] * x[i] : 0;
        }
        members.push_back(static_cast<T *>(upload(x.data(), x.size() * sizeof(R))));
        expected.push_back(std::sqrt(squares));
    }
    T **x = static_cast<T **>(upload(members.data(), members.size() * sizeof(T *)));
    R *on_device = static_cast<R *>(device_zeros(batch_count * sizeof(R)));
    std::vector<R> on_host(batch_count);

    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_host));
    OK(nrm2(handle, n, x, incx, batch_count, on_host.data()));
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    OK(nrm2(handle, n, x, incx, batch_count, on_device));
    CHECK(download(on_device, batch_count) == on_host);
    for (int b = 0; b < batch_count; b++)
        CHECK(std::fabs(on_host[b] - expected[b]) <= 4 * std::numeric_limits<R>::epsilon() * expected[b]);

    const int cold = 2, hot = 10;
    hipStream_t stream;
    OK(rocblas_get_stream(handle, &stream));
    std::chrono::steady_clock::time_point start;
    for (int i = 0; i < cold + hot; i++) {
        if (i == cold) {
            OK(vkblas_synchronize());
            start = std::chrono::steady_clock::now();
        }
        OK(nrm2(handle, n, x, incx, batch_count, on_device));
    }
    OK(vkblas_synchronize());
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    printf("%d,%d,%d,%.1f\n", n, incx, batch_count, time.count() / hot);
    CHECK(download(on_device, batch_count) == on_host);

    for (T *member : members)
        OK(vkblas_free(member));
    OK(vkblas_free(x));
    OK(vkblas_free(on_device));
}

template <typename T, typename R>
static void test(Nrm2Batched<T, R> nrm2, rocblas_handle handle)
{
    for (int n : {-1, 0, 10, 7111})
        for (int incx : {-1, 0, 1, 2})
            for (int batch_count : {-1, 0, 1, 10})
                (n <= 0 || incx <= 0 || batch_count <= 0 ? quick_return<T, R> : compute<T, R>)(nrm2, handle, n, incx, batch_count);
}

int main()
{
    rocblas_handle handle = new_handle();
    puts("N,incx,batch_count,us");
    test(rocblas_snrm2_batched, handle);
    test(rocblas_dnrm2_batched, handle);
    test(rocblas_scnrm2_batched, handle);
    test(rocblas_dznrm2_batched, handle);
    OK(rocblas_destroy_handle(handle));
}
