// Package harness runs calls on known data, judges them against package reference, and
// times them. The tests, vkblas-check's validation and both benchmarks share it.
//
// A [Case] names one call and its data. [Run] does all the steps, which can also be taken one by one:
//
//	library := harness.NewOurs(h)
//	defer library.Close()
//	bound, err := harness.Generate(c).Bind(library)
//	err = bound.Run()             // or any other way to make bound.Call
//	worst, err := bound.Verify()  // wraps ErrWrong
//
// Callers that manage their own operands use [Fill] and [VerifyBatch].
package harness
