package reference

// Sum is a sum of products, with the quantity that its error bound scales with.
type Sum struct {
	WideComplex
	Terms Wide // the sum of the terms' moduli, to float64 accuracy
}

// Dot returns the sum of x[i]*y[i].
func Dot[T Number](n int, x []T, incx int, y []T, incy int) Sum {
	return dot(n, x, incx, y, incy, false)
}

// Dotc returns the sum of conj(x[i])*y[i].
func Dotc[T Number](n int, x []T, incx int, y []T, incy int) Sum {
	return dot(n, x, incx, y, incy, true)
}

func dot[T Number](n int, x []T, incx int, y []T, incy int, conjugate bool) Sum {
	var re, im accumulator
	var terms modulusAccumulator
	for i := range n {
		xr, xi := parts(x[at(i, n, incx)])
		yr, yi := parts(y[at(i, n, incy)])
		if conjugate {
			xi = -xi
		}
		re.addProduct(xr, yr)
		if isComplex[T]() {
			re.addProduct(-xi, yi)
			im.addProduct(xr, yi)
			im.addProduct(xi, yr)
		}
		terms.addProduct(xr, xi, yr, yi)
	}
	return Sum{WideComplex{re.total(), im.total()}, terms.total()}
}
