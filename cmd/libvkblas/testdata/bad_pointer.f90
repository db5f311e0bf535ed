! gfortran's runtime installs its own SIGSEGV handler, after the library has loaded.
program bad_pointer
    use iso_c_binding
    implicit none
    interface
        integer(c_int) function vkblas_malloc(p, bytes) bind(c)
            import
            type(c_ptr) :: p
            integer(c_size_t), value :: bytes
        end function
        integer(c_int) function vkblas_memcpy(dst, src, bytes, direction) bind(c)
            import
            type(c_ptr), value :: dst, src
            integer(c_size_t), value :: bytes
            integer(c_int), value :: direction
        end function
    end interface
    type(c_ptr) :: device, wild
    real(c_float), target :: host
    integer(c_int) :: statuses(3)

    wild = transfer(4096_c_intptr_t, wild)
    if (vkblas_malloc(device, 4_c_size_t) /= 0) error stop
    statuses(1) = vkblas_memcpy(device, wild, 4_c_size_t, 1)
    statuses(2) = vkblas_memcpy(wild, device, 4_c_size_t, 2)
    statuses(3) = vkblas_memcpy(c_loc(host), device, 4_c_size_t, 2)
    print '(i0, 2(1x, i0))', statuses
end program
