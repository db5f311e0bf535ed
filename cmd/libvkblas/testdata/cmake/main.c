/* Prints how often the library is in the process, after a call under each of its names. */
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
#include <rocsolver/rocsolver.h>

int main(void)
{
    hipblasHandle_t handle;
    size_t size;
    if (hipblasCreate(&handle) || hipDeviceSynchronize() || rocsolver_get_version_string_size(&size) || rocblas_destroy_handle((rocblas_handle)handle))
        return EXIT_FAILURE;
    int copies = 0;
    char line[4096];
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        copies += strstr(line, " r-xp ") && (strstr(line, "blas.so") || strstr(line, "solver.so") || strstr(line, "hip64.so"));
    printf("%d\n", copies);
}
