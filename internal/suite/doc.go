// Package suite checks routines against package reference. It drives the tests,
// vkblas-check and the benchmarks' verification alike.
//
// A [Case] names one call and its data. [Run] does all the steps, which can
// also be taken one by one:
//
//	bound, err := suite.Generate(c).Bind(h) // poisoned memory, and bound.Call
//	defer bound.Free()
//	err = h.Run(bound.Call)                 // or any other way to make that call
//	output, err := bound.Fetch()
//	worst, err := output.Verify()           // wraps ErrWrong
//
// Callers that manage their own operands use [Fill] and [VerifyBatch].
package suite
