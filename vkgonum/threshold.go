package vkgonum

import (
	"math"
	"sync"
	"time"

	gblas "gonum.org/v1/gonum/blas"

	"github.com/vkblas/vkblas/blas"
)

// typed is the implementation for one element type.
type typed[T blas.Number] struct {
	*shared
	// threshold measures it, once.
	threshold func() int
	// hemm is nil for a real type.
	hemm symmetricProduct[T]
}

type hostProduct[T blas.Number] func(tA, tB gblas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

func (t *typed[T]) init(s *shared, deviceHasType bool, onHost hostProduct[T], hemm symmetricProduct[T]) {
	t.shared, t.hemm = s, hemm
	t.threshold = sync.OnceValue(func() int {
		if !deviceHasType || s.h.Device().Kind == blas.CPU {
			return math.MaxInt
		}
		return t.measure(onHost)
	})
}

// isTiny counts a call whose n alone keeps it from the device. It is inlined: passing all the arguments on would slow the smallest calls.
func (s *shared) isTiny(n int) bool {
	if 3*n >= s.floor {
		return false
	}
	s.onHost.Add(1)
	return true
}

// pays reports whether an m by n by k product is for the device.
func (t *typed[T]) pays(m, n, k int, alpha T) bool {
	if min(m, n, k) <= 0 || alpha == 0 {
		return false
	}
	size := int(math.Round(3 / (1/float64(m) + 1/float64(n) + 1/float64(k))))
	return size >= t.floor && (t.fixed || size >= t.threshold())
}

var trialSizes = []int{64, 96, 128, 192, 256, 384, 512, 768}

func (t *typed[T]) measure(onHost hostProduct[T]) int {
	longest := trialSizes[len(trialSizes)-1]
	a, c := make([]T, longest*longest), make([]T, longest*longest)
	for i := range a {
		a[i] = 1 // gonum skips zeros
	}
	return firstWin(
		fastest(func(n int) {
			factor := matrix[T]{a, n, n, n, blas.NoTrans}
			t.multiply(1, factor, factor, 1, matrix[T]{c, n, n, n, blas.NoTrans}, whole)
		}),
		fastest(func(n int) { onHost(gblas.NoTrans, gblas.NoTrans, n, n, n, 1, a, n, a, n, 1, c, n) }),
	)
}

// firstWin is the least size at which the device is faster by a margin, which covers shapes that suit it less.
func firstWin(device, host func(size int) time.Duration) int {
	for _, size := range trialSizes {
		if 3*device(size) < 2*host(size) {
			return size
		}
	}
	return math.MaxInt
}

// fastest takes the best of a few runs: the first may compile a pipeline.
func fastest(run func(size int)) func(int) time.Duration {
	return func(size int) time.Duration {
		best := time.Duration(math.MaxInt64)
		for range 3 {
			start := time.Now()
			run(size)
			best = min(best, time.Since(start))
		}
		return best
	}
}
