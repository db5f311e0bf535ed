package reference

import "math"

// bandStep is the binary exponent between neighbouring bands.
const bandStep = 700

// band returns the scale that brings magnitude m within 2^±374, where neither
// a product of two such numbers nor its rounding error leaves the range of
// float64, and how many steps m lay from there.
func band(m float64) (scale float64, steps int) {
	switch {
	case m > 0x1p350:
		return 0x1p-700, 1
	case m < 0x1p-350:
		return 0x1p700, -1
	}
	return 1, 0
}

// accumulator sums exact products. Each of the five bands that a product can
// fall in has a total of three floats, each taking the rounding errors of the
// one before.
type accumulator struct {
	bands   [5][3]float64
	special float64 // the IEEE sum of the products with an infinite or NaN factor
}

func (a *accumulator) addProduct(x, y float64) {
	if !finite(x) || !finite(y) {
		a.special += x * y
		return
	}
	xScale, xSteps := band(math.Abs(x))
	yScale, ySteps := band(math.Abs(y))
	x, y = x*xScale, y*yScale
	product := float64(x * y)
	total := &a.bands[2+xSteps+ySteps]
	high, lost := twoSum(total[0], product)
	low, lostLow := twoSum(lost, math.FMA(x, y, -product))
	middle, lostMiddle := twoSum(total[1], low)
	total[0], total[1], total[2] = high, middle, total[2]+(lostLow+lostMiddle)
}

// twoSum returns the rounded sum and its exact error.
func twoSum(a, b float64) (sum, err float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

func (a *accumulator) total() Wide {
	sum := NewWide(a.special)
	for i, floats := range a.bands {
		for _, x := range floats {
			if x != 0 {
				sum = sum.Add(NewWide(x).Ldexp((i - 2) * bandStep))
			}
		}
	}
	return sum
}

// modulusAccumulator sums |x||y| in float64: enough for an error bound.
type modulusAccumulator [5]float64

func (a *modulusAccumulator) addProduct(xr, xi, yr, yi float64) {
	x, xSteps := bandedModulus(xr, xi)
	y, ySteps := bandedModulus(yr, yi)
	a[2+xSteps+ySteps] += x * y
}

func bandedModulus(re, im float64) (modulus float64, steps int) {
	scale, steps := band(math.Abs(re) + math.Abs(im))
	re, im = re*scale, im*scale
	if im == 0 {
		return math.Abs(re), steps
	}
	return math.Sqrt(re*re + im*im), steps
}

func modulus[T Number](x T) Wide {
	scaled, steps := bandedModulus(parts(x))
	return NewWide(scaled).Ldexp(steps * bandStep)
}

func (a *modulusAccumulator) total() (sum Wide) {
	for i, x := range a {
		sum = sum.Add(NewWide(x).Ldexp((i - 2) * bandStep))
	}
	return sum
}
