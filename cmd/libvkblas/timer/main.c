/* For the sweep: prints the microseconds that the host takes to queue a dot of N floats through C.
 * That is the median of BURSTS runs of CALLS calls, each with the device idle. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <vkblas.h>

static void require(bool holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void check(rocblas_status status) { require(status == rocblas_status_success, status ? vkblas_last_error() : ""); }

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static int ascending(const void *a, const void *b) { return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b); }

int main(int argc, char **argv)
{
    require(argc == 4 && atoi(argv[1]) > 0 && atoi(argv[2]) > 0 && atoi(argv[3]) > 0, "usage: time-c-calls N CALLS BURSTS");
    const int n = atoi(argv[1]), calls = atoi(argv[2]), bursts = atoi(argv[3]);
    float *ones = calloc(n, 2 * sizeof *ones), *x, dot;
    double *times = calloc(bursts, sizeof *times);
    require(ones && times, "out of memory");
    for (size_t i = 0; i < 2 * (size_t)n; i++)
        ones[i] = 1;

    rocblas_handle handle;
    check(rocblas_create_handle(&handle));
    check(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    check(vkblas_malloc((void **)&x, (2 * (size_t)n + 1) * sizeof *x));
    check(rocblas_set_matrix(n, 2, sizeof *x, ones, n, x, n));
    float *y = x + n, *result = y + n;
    for (int b = 0; b < bursts; b++) {
        check(vkblas_synchronize());
        const double start = microseconds();
        for (int i = 0; i < calls; i++)
            check(rocblas_sdot(handle, n, x, 1, y, 1, result));
        times[b] = (microseconds() - start) / calls;
    }
    check(vkblas_memcpy(&dot, result, sizeof dot, vkblas_memcpy_device_to_host));
    require(dot == n, "the result is wrong");
    qsort(times, bursts, sizeof *times, ascending);
    printf("%.3f\n", times[bursts / 2]);
}
