! The norm of each column of a matrix, in one call.
!
!     gfortran column_norms.f90 $(pkg-config --libs vkblas) && ./a.out
program column_norms
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: error_unit
    implicit none

    interface
        integer(c_int) function vkblas_malloc(p, bytes) bind(c)
            import
            type(c_ptr), intent(out) :: p
            integer(c_size_t), value :: bytes
        end function
        integer(c_int) function vkblas_free(p) bind(c)
            import
            type(c_ptr), value :: p
        end function
        integer(c_int) function vkblas_memcpy(dst, src, bytes, kind) bind(c)
            import
            type(c_ptr), value :: dst, src
            integer(c_size_t), value :: bytes
            integer(c_int), value :: kind
        end function
        type(c_ptr) function vkblas_last_error() bind(c)
            import
        end function
        integer(c_size_t) function strlen(text) bind(c)
            import
            type(c_ptr), value :: text
        end function
        integer(c_int) function rocblas_create_handle(handle) bind(c)
            import
            type(c_ptr), intent(out) :: handle
        end function
        integer(c_int) function rocblas_destroy_handle(handle) bind(c)
            import
            type(c_ptr), value :: handle
        end function
        integer(c_int) function rocblas_snrm2_strided_batched(handle, n, x, incx, stride_x, batch_count, results) bind(c)
            import
            type(c_ptr), value :: handle, x, results
            integer(c_int), value :: n, incx, batch_count
            integer(c_int64_t), value :: stride_x
        end function
    end interface

    integer(c_int), parameter :: m = 2, n = 3, host_to_device = 1
    real(c_float), target :: a(m, n) = reshape([3., 4., 5., 12., 8., 15.], [m, n]), norms(n)
    type(c_ptr) :: handle, device_a

    call check(rocblas_create_handle(handle))
    call check(vkblas_malloc(device_a, c_sizeof(a)))
    call check(vkblas_memcpy(device_a, c_loc(a), c_sizeof(a), host_to_device))
    call check(rocblas_snrm2_strided_batched(handle, m, device_a, 1, int(m, c_int64_t), n, c_loc(norms)))
    print '(*(f0.1, :, 1x))', norms
    call check(vkblas_free(device_a))
    call check(rocblas_destroy_handle(handle))

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status
        character(kind=c_char), pointer :: message(:)
        if (status == 0) return
        call c_f_pointer(vkblas_last_error(), message, [strlen(vkblas_last_error())])
        write (error_unit, '(*(a))') message
        stop 1
    end subroutine
end program
