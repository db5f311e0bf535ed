"""The place of the largest magnitude in each row, in one call.

    LD_LIBRARY_PATH=$(pkg-config --variable=libdir vkblas) python3 largest_entries.py
"""

import ctypes
from ctypes import POINTER, c_char_p, c_float, c_int, c_int32, c_int64, c_size_t, c_void_p
from typing import Callable

HOST_TO_DEVICE = 1

library = ctypes.CDLL("libvkblas.so")
library.vkblas_last_error.restype = c_char_p


def bind(name: str, *argument_types: type) -> Callable[..., None]:
    """Returns the C function of that name, raising an error where it gives a bad status."""
    function = library[name]
    function.argtypes = argument_types

    def call(*arguments: object) -> None:
        if function(*arguments) != 0:
            raise RuntimeError(library.vkblas_last_error().decode())

    return call


malloc = bind("vkblas_malloc", POINTER(c_void_p), c_size_t)
free = bind("vkblas_free", c_void_p)
memcpy = bind("vkblas_memcpy", c_void_p, c_void_p, c_size_t, c_int)
create_handle = bind("rocblas_create_handle", POINTER(c_void_p))
destroy_handle = bind("rocblas_destroy_handle", c_void_p)
isamax_strided_batched = bind(
    "rocblas_isamax_strided_batched", c_void_p, c_int32, c_void_p, c_int32, c_int64, c_int32, POINTER(c_int32)
)


def main() -> None:
    rows, n = 3, 4
    data = (c_float * (rows * n))(1, -9, 3, 4, 8, 6, 7, 5, 0, 1, 2, -3)
    places = (c_int32 * rows)()

    handle, x = c_void_p(), c_void_p()
    create_handle(handle)
    malloc(x, ctypes.sizeof(data))
    memcpy(x, data, ctypes.sizeof(data), HOST_TO_DEVICE)
    isamax_strided_batched(handle, n, x, 1, n, rows, places)
    print(*places)  # counted from 1
    free(x)
    destroy_handle(handle)


if __name__ == "__main__":
    main()
