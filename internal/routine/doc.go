// Package routine describes each routine once, as data. Its checks, extents, logs,
// C entry points, batched Go forms, test cases and benchmarks all follow from a [Routine].
package routine
