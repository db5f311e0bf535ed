// hipBLAS's solver calls in every type and form, and what only C has of rocSOLVER's.
#include <rocsolver/rocsolver.h>

#include <vector>

#include "hip_check.h"

static hipblasHandle_t handle;
static const hipblasOperation_t N = HIPBLAS_OP_N;

// Two members, which are in pinned memory so that they can be looked at.
template <typename T>
struct Batch {
    T *flat, **table;
    int stride;
    Batch(std::vector<T> member, int gap = 1) : stride(member.size() + gap)
    {
        flat = static_cast<T *>(pinned(2 * stride * sizeof(T)));
        table = static_cast<T **>(pinned(2 * sizeof(T *)));
        for (int b = 0; b < 2; b++) {
            std::copy(member.begin(), member.end(), flat + b * stride);
            HIP(hipHostGetDevicePointer(reinterpret_cast<void **>(table + b), flat + b * stride, 0));
        }
    }
    bool holds(int count, std::vector<T> start) const
    {
        HIP(hipDeviceSynchronize());
        for (int b = 0; b < count; b++)
            for (size_t i = 0; i < start.size(); i++)
                if (!(std::abs(flat[b * stride + i] - start[i]) < 1e-5))
                    return false;
        return true;
    }
};

// Every run has A = [3 1; 4 2] and b = A * (1, 2). The calls take what they need of it.
template <typename T, typename Getrf, typename Getrs, typename Geqrf, typename Gels>
static void solve(int count, int pivot_gap, Getrf getrf, Getrs getrs, Geqrf geqrf, Gels gels)
{
    const std::vector<T> a = {3, 4, 1, 2}, b = {5, 8}, x = {1, 2};
    Batch<T> lu(a), unpivoted(a), qr(a), fit(a), rhs(b), fit_rhs(b), tau({0, 0});
    Batch<int> pivots({0, 0}, pivot_gap), infos({7}, 0), fit_infos({7}, 0), none = pivots;
    none.flat = nullptr;
    int info[] = {7, 7, 7};
    BLAS(SUCCESS, getrf(lu, pivots, infos.flat));
    BLAS(SUCCESS, getrs(lu, pivots, rhs, info));
    CHECK(pivots.holds(count, {2, 2}) && infos.holds(count, {0}) && rhs.holds(count, x));
    BLAS(SUCCESS, getrf(unpivoted, none, infos.flat));
    CHECK(unpivoted.holds(count, {3, 4 / 3.f, 1, 2 / 3.f}));
    BLAS(SUCCESS, geqrf(qr, tau, info + 1));
    CHECK(qr.holds(count, {-5, 0.5f, -2.2f}) && tau.holds(count, {1.6f}));
    BLAS(SUCCESS, gels(fit, fit_rhs, info + 2, fit_infos.flat));
    CHECK(fit_rhs.holds(count, x) && fit_infos.holds(count, {0}) && info[0] == 0 && info[1] == 0 && info[2] == 0);
}

#define TEST(T, p)                                                                                                                        \
    {                                                                                                                                     \
        typedef Batch<T> &M;                                                                                                              \
        typedef Batch<int> &P;                                                                                                            \
        solve<T>(1, 0, [](M a, P v, int *i) { return hipblas##p##getrf(handle, 2, a.flat, 2, v.flat, i); },                               \
            [](M a, P v, M b, int *i) { return hipblas##p##getrs(handle, N, 2, 1, a.flat, 2, v.flat, b.flat, 2, i); },                    \
            [](M a, M t, int *i) { return hipblas##p##geqrf(handle, 2, 2, a.flat, 2, t.flat, i); },                                       \
            [](M a, M b, int *i, int *d) { return hipblas##p##gels(handle, N, 2, 2, 1, a.flat, 2, b.flat, 2, i, d); });                   \
        solve<T>(2, 0, [](M a, P v, int *i) { return hipblas##p##getrfBatched(handle, 2, a.table, 2, v.flat, i, 2); },                    \
            [](M a, P v, M b, int *i) { return hipblas##p##getrsBatched(handle, N, 2, 1, a.table, 2, v.flat, b.table, 2, i, 2); },        \
            [](M a, M t, int *i) { return hipblas##p##geqrfBatched(handle, 2, 2, a.table, 2, t.table, i, 2); },                           \
            [](M a, M b, int *i, int *d) { return hipblas##p##gelsBatched(handle, N, 2, 2, 1, a.table, 2, b.table, 2, i, d, 2); });       \
        solve<T>(2, 2, [](M a, P v, int *i) { return hipblas##p##getrfStridedBatched(handle, 2, a.flat, 2, 5, v.flat, 4, i, 2); },        \
            [](M a, P v, M b, int *i) { return hipblas##p##getrsStridedBatched(handle, N, 2, 1, a.flat, 2, 5, v.flat, 4, b.flat, 2, 3, i, 2); }, \
            [](M a, M t, int *i) { return hipblas##p##geqrfStridedBatched(handle, 2, 2, a.flat, 2, 5, t.flat, 3, i, 2); },                \
            [](M a, M b, int *i, int *d) { return hipblas##p##gelsStridedBatched(handle, N, 2, 2, 1, a.flat, 2, 5, b.flat, 2, 3, i, d, 2); }); \
        invert<T>(hipblas##p##getrfBatched, hipblas##p##getriBatched);                                                                    \
    }

template <typename T, typename Getrf, typename Getri>
static void invert(Getrf getrf, Getri getri)
{
    for (int *pivots : {Batch<int>({0, 0}, 0).flat, static_cast<int *>(nullptr)}) {
        Batch<T> a({3, 4, 1, 2}), inverse({0, 0, 0, 0});
        Batch<int> infos({7}, 0);
        BLAS(SUCCESS, getrf(handle, 2, a.table, 2, pivots, infos.flat, 2));
        BLAS(SUCCESS, getri(handle, 2, a.table, 2, pivots, inverse.table, 2, infos.flat, 2));
        CHECK(inverse.holds(2, {1, -2, -0.5f, 1.5f}) && infos.holds(2, {0}));
    }
}

// The places count from 1, without the handle.
static void places_of_bad_arguments()
{
    float *a = static_cast<float *>(device_zeros(16)), **table = static_cast<float **>(upload(&a, sizeof a));
    int info, *pivots = static_cast<int *>(device_zeros(8));
#define REPORTS(place, status, call) info = 7, BLAS(status, call), CHECK(info == -place)
    REPORTS(1, INVALID_ENUM, hipblasSgetrs(handle, hipblasOperation_t(0), 1, 1, a, 1, pivots, a + 1, 1, &info));
    REPORTS(3, INVALID_VALUE, hipblasSgetrs(handle, N, 1, -1, a, 1, pivots, a + 1, 1, &info));
    REPORTS(6, INVALID_VALUE, hipblasSgetrsBatched(handle, N, 1, 1, table, 1, nullptr, table, 1, &info, 1));
    REPORTS(7, INVALID_VALUE, hipblasSgetrsStridedBatched(handle, N, 1, 1, a, 1, 1, nullptr, 1, a + 1, 1, 1, &info, 1));
    REPORTS(13, INVALID_VALUE, hipblasSgetrsStridedBatched(handle, N, 1, 1, a, 1, 1, pivots, 1, a + 1, 1, 1, &info, -1));
    REPORTS(4, SUCCESS, hipblasSgeqrf(handle, 0, 1, nullptr, 0, nullptr, &info));
    REPORTS(5, INVALID_VALUE, hipblasSgeqrfBatched(handle, 1, 1, table, 1, nullptr, &info, 1));
    REPORTS(0, SUCCESS, hipblasSgels(handle, N, 0, 0, 0, nullptr, 0, nullptr, 0, &info, pivots));
    REPORTS(1, INVALID_VALUE, hipblasSgels(handle, HIPBLAS_OP_C, 1, 1, 1, a, 1, a + 1, 1, &info, pivots));
    REPORTS(8, INVALID_VALUE, hipblasSgels(handle, N, 1, 2, 1, a, 1, a + 2, 1, &info, pivots));
    REPORTS(10, INVALID_VALUE, hipblasSgelsBatched(handle, N, 1, 1, 1, table, 1, table, 1, &info, nullptr, 1));
    REPORTS(0, NOT_INITIALIZED, hipblasSgeqrf(nullptr, 1, 1, a, 1, a + 1, &info));
    BLAS(INVALID_VALUE, hipblasSgeqrf(handle, 1, 1, a, 1, a + 1, nullptr));
}

static void rocsolver()
{
    const rocblas_handle h = rocblas_handle(handle);
    Batch<float> singular({1, 2, 2, 4});
    Batch<int64_t> wide({7, 7, 7});
    int on_host;
    OK(rocsolver_sgetrf_64(h, 2, 2, singular.flat, 2, wide.flat, wide.flat + 2));
    CHECK(wide.holds(1, {2, 2, 2}));
    FAILS(invalid_pointer, "info", rocsolver_sgetrf_npvt(h, 2, 2, singular.flat, 2, &on_host));

    // The tolerance comes by value. One that the matrix meets already takes no sweep.
    for (const float abstol : {0.f, 0.5f}) {
        Batch<float> a({2, 0.25f, 0.25f, 2}), out({0, 0, 0});
        Batch<int> counts({7, 7});
        OK(rocsolver_ssyevj(h, rocblas_esort_ascending, rocblas_evect_none, rocblas_fill_lower, 2, a.flat, 2, abstol, out.flat + 2, 9, counts.flat, out.flat, counts.flat + 1));
        CHECK(abstol == 0 ? out.holds(1, {1.75f, 2.25f}) : counts.holds(1, {0, 0}));
    }
}

int main()
{
    BLAS(SUCCESS, hipblasCreate(&handle));
    TEST(float, S)
    TEST(double, D)
    TEST(hipblasComplex, C)
    TEST(hipDoubleComplex, Z)
    places_of_bad_arguments();
    rocsolver();
}
