! The norm of each column of a matrix, in one call. With ROCM as the root, PREFIX/lib/vkblas/rocm:
!
!     gfortran $ROCM/include/hip/hip_module.f90 $ROCM/include/rocblas/rocblas_module.f90 column_norms.f90 \
!         -L$ROCM/lib -Wl,-rpath,$ROCM/lib -lrocblas -lamdhip64 && ./a.out
program column_norms
    use hip
    use rocblas
    implicit none

    integer(c_int), parameter :: m = 2, n = 3
    real(c_float), target :: a(m, n) = reshape([3., 4., 5., 12., 8., 15.], [m, n]), norms(n)
    type(c_ptr), target :: handle, device_a

    call check(rocblas_create_handle(c_loc(handle)))
    call check(hipMalloc(c_loc(device_a), c_sizeof(a)))
    call check(hipMemcpy(device_a, c_loc(a), c_sizeof(a), hipMemcpyHostToDevice))
    call check(rocblas_snrm2_strided_batched(handle, m, device_a, 1, int(m, c_int64_t), n, c_loc(norms)))
    print '(*(f0.1, :, 1x))', norms
    call check(hipFree(device_a))
    call check(rocblas_destroy_handle(handle))

contains

    subroutine check(status)
        use, intrinsic :: iso_fortran_env, only: error_unit
        integer(c_int), intent(in) :: status
        character(kind=c_char), pointer :: message(:)
        interface
            integer(c_size_t) function strlen(text) bind(c)
                import
                type(c_ptr), value :: text
            end function
        end interface
        if (status == 0) return
        call c_f_pointer(vkblas_last_error(), message, [strlen(vkblas_last_error())])
        write (error_unit, '(*(a))') message
        stop 1
    end subroutine
end program
