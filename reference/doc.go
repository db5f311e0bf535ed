// Package reference is the CPU oracle that vkblas is checked against: one
// obvious loop per routine, sharing no arithmetic with the GPU code.
//
// Routines take the arguments of the plain BLAS form, in its order. Matrices
// are column-major. With a negative increment the slice still starts at the
// lowest address, and element i of n lies at (n-1-i)*|inc|. Nothing is
// validated: a slice that is too short panics.
//
// The routines on triangles and bands, and those of Level 3, read each operand through an
// [Array] and return a [Product], so that a few elements of a huge result can be
// checked. Those that solve take a solution too, and return its residual.
//
// A solver's reference takes a [Solve], and judges what the solver left.
//
// Sums ([Dot], [Asum], [Nrm2], [Gemv], a Product) and [Rotg] carry more than 100 bits and
// an unlimited exponent, and return a [Wide] to measure errors against. All
// other routines give the exact bits to expect: each operation is rounded
// once, to nearest even, on every CPU. For 16-bit types, widen the operands to
// float32 and round the result once.
package reference
