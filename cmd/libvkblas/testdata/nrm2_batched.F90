! The way into hipBLAS through its Fortran module, for nrm2_batched.cpp.
#define WRAP(wrapper, routine, width) \
function wrapper(handle, n, x, incx, batch_count, results) bind(c); \
    use hipblas; \
    integer(kind(HIPBLAS_STATUS_SUCCESS)) :: wrapper; \
    type(c_ptr), value :: handle, x, results; \
    integer(width), value :: n, incx, batch_count; \
    wrapper = routine(handle, n, x, incx, batch_count, results); \
end function

WRAP(fortran_s, hipblasSnrm2Batched, c_int)
WRAP(fortran_d, hipblasDnrm2Batched, c_int)
WRAP(fortran_c, hipblasScnrm2Batched, c_int)
WRAP(fortran_z, hipblasDznrm2Batched, c_int)
WRAP(fortran_s_64, hipblasSnrm2Batched_64, c_int64_t)
WRAP(fortran_z_64, hipblasDznrm2Batched_64, c_int64_t)
