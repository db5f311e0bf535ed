package reference

import "math"

// Precise is the unevaluated sum of two numbers, of which High is the whole rounded to float64.
// The functions that return one are right to about 90 bits, short of underflow. A [Wide] would be fifty times slower.
type Precise struct{ High, Low float64 }

// Wide returns p exactly.
func (p Precise) Wide() Wide { return NewWide(p.High).Add(NewWide(p.Low)) }

func exactSum(a, b float64) Precise {
	sum := a + b
	fromB := sum - a
	return Precise{sum, (a - (sum - fromB)) + (b - fromB)}
}

func (p Precise) add(q Precise) Precise {
	high, low := exactSum(p.High, q.High), exactSum(p.Low, q.Low)
	high = exactSum(high.High, high.Low+low.High)
	return exactSum(high.High, high.Low+low.Low)
}

func (p Precise) plus(x float64) Precise { return p.add(Precise{High: x}) }

func (p Precise) mul(q Precise) Precise {
	high := float64(p.High * q.High)
	return exactSum(high, math.FMA(p.High, q.High, -high)+p.High*q.Low+p.Low*q.High)
}

func (p Precise) times(x float64) Precise { return p.mul(Precise{High: x}) }

func (p Precise) div(q Precise) Precise {
	first := p.High / q.High
	return exactSum(first, p.add(q.times(-first)).High/q.High)
}

func (p Precise) ldexp(exponent int) Precise {
	if high := math.Ldexp(p.High, exponent); !finite(high) {
		return Precise{High: high}
	}
	return Precise{math.Ldexp(p.High, exponent), math.Ldexp(p.Low, exponent)}
}

// splitExp returns m and k with exp(x) = (1 + m)·2^k.
func splitExp(x float64) (m Precise, k int) {
	const beyondRange, halvings, terms = 800, 6, 9
	x = min(max(x, -beyondRange), beyondRange)
	k = int(math.Round(x / math.Ln2))
	r := Precise{math.Ln2, 2.3190468138462996e-17}.times(float64(-k)).plus(x).times(1.0 / (1 << halvings))
	for term := terms; term > 0; term-- {
		m = m.plus(1).mul(r).div(Precise{High: float64(term)})
	}
	for range halvings {
		m = m.mul(m.plus(2))
	}
	return m, k
}

// Exp returns e^x.
func Exp(x float64) Precise {
	if math.IsNaN(x) {
		return Precise{High: x}
	}
	m, k := splitExp(x)
	return m.plus(1).ldexp(k)
}

// Log returns the natural logarithm.
func Log(x float64) Precise {
	if x <= 0 || x == 1 || !finite(x) {
		return Precise{High: math.Log(x)}
	}
	// One step of Newton's rule doubles the bits of the estimate.
	estimate := math.Log(x)
	if x < 0x1p-1000 {
		estimate = math.Log(x*0x1p100) - 100*math.Ln2
	}
	m, k := splitExp(-estimate)
	scaled := math.Ldexp(x, k)
	return m.times(scaled).add(exactSum(scaled, -1)).plus(estimate)
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) Precise {
	const linear, flat = 0x1p-50, 50
	if math.IsNaN(x) || math.Abs(x) < linear {
		return Precise{High: x}
	}
	m, k := splitExp(2 * min(max(x, -flat), flat))
	expLessOne := m.ldexp(k).add(exactSum(math.Ldexp(1, k), -1))
	return expLessOne.div(expLessOne.plus(2))
}

// Sigmoid returns 1/(1 + e^-x).
func Sigmoid(x float64) Precise {
	small := Exp(-math.Abs(x))
	if x < 0 {
		return small.div(small.plus(1))
	}
	return Precise{High: 1}.div(small.plus(1))
}
