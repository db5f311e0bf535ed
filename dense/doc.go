// Package dense is linear algebra on the GPU without sizes, increments or strides.
//
//	d := dense.New(h)
//	a := dense.FromRows(d, [][]float32{{1, 2}, {3, 4}})
//	x := dense.FromSlice(d, []float32{1, 1})
//	y, err := dense.Mul(a, x).Values() // [3 7]
//
// It is a thin layer over packages blas and lapack, whose error bounds and limits it has.
//
// # Arrays
//
// An [Array] is a batch of matrices on the device. A single matrix is a batch of one, and a vector is a matrix
// of one column. Go's data goes in and comes out row-major, member after member. All places count from 0.
//
// Views such as [Array.Row], [Array.T] and [Array.EachRow] copy nothing, and can be written to.
//
// Products, reductions and solves work on each member of a batch. Beside a batch, a single
// operand serves every member. In an [Expr], so does a single row or column.
//
// # Memory
//
// A function that returns an Array, such as [Mul], allocates it. One that takes a destination first, such as
// [MulInto], and [Array.Set], do not. The garbage collector frees arrays, and [Array.Free] does it sooner.
// In a loop, use destinations or [Context.Record], which allocates once for all replays.
//
// # Errors
//
// Operations are queued, and return no error. The first one sticks to the [Context]: all later operations do
// nothing, and every read returns it. So a job needs one check, where it reads its result:
//
//	dense: Mul of 2×3 and 2×1: the inner sizes differ: invalid size
//
// Test it with [errors.Is] and the errors of package blas. A solve that fails wraps a *lapack.Failure.
package dense
