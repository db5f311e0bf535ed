// Package engine runs calls. [Handle.Run] takes each down the same path: size query, log, rocBLAS's
// checks, extents, overlap, numerics, launch. Package blas, the C library and vkblas-check are fronts over it.
package engine
