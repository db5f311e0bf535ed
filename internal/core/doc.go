// Package core is the untyped body of the library. A [Call] holds a routine,
// its types and its batch form as data, and [Handle.Run] takes every call down
// the same path: size query, log, rocBLAS's checks, extents, overlap, numerics,
// launch. Package blas, the C library and vkblas-check are fronts over it.
package core
