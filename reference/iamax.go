package reference

import "math"

// Iamax returns the 1-based index of the first element with the largest
// |re| + |im|, or 0 if n <= 0 or incx <= 0. A NaN wins only in first place.
func Iamax[T Number](n int, x []T, incx int) int {
	return firstLargest(reducedLength(n, incx), func(i int) float64 { return magnitude(x[i*incx]) })
}

// Iamin is [Iamax] for the smallest magnitude.
func Iamin[T Number](n int, x []T, incx int) int {
	return firstLargest(reducedLength(n, incx), func(i int) float64 { return -magnitude(x[i*incx]) })
}

// Argmax is [Iamax] for the largest signed element, and returns that too.
func Argmax[T Real](n int, x []T, incx int) (index int, value T) {
	return extreme(1, n, x, incx)
}

// Argmin is [Argmax] for the smallest element.
func Argmin[T Real](n int, x []T, incx int) (index int, value T) { return extreme(-1, n, x, incx) }

func extreme[T Real](sign float64, n int, x []T, incx int) (index int, value T) {
	index = firstLargest(reducedLength(n, incx), func(i int) float64 { return sign * float64(x[i*incx]) })
	if index == 0 {
		return 0, 0
	}
	return index, x[(index-1)*incx]
}

// Amax returns the largest |re| + |im|, rounded to T's precision, or 0 if
// n <= 0 or incx <= 0. Any NaN gives NaN.
func Amax[T Number](n int, x []T, incx int) float64 {
	largest := 0.0
	for i := range reducedLength(n, incx) {
		largest = max(largest, magnitude(x[i*incx]))
	}
	return largest
}

func magnitude[T Number](x T) float64 {
	re, im := parts(x)
	return round[T](math.Abs(re) + math.Abs(im))
}

func firstLargest(n int, key func(i int) float64) int {
	if n == 0 {
		return 0
	}
	index, largest := 0, key(0)
	for i := 1; i < n; i++ {
		if k := key(i); k > largest {
			index, largest = i, k
		}
	}
	return index + 1
}
