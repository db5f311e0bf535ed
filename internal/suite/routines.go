package suite

import (
	"math"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// description is what the suite knows of a routine beyond its core.Routine.
type description struct {
	// verify holds the comparison with the reference, by the type of the arithmetic.
	verify verifiers
	// multiplies marks a routine that multiplies its first two operands.
	multiplies bool
	// A reduction has terms for each result. With a count of that many bits, they need headroom binades to stay finite.
	terms    func(*core.Call) int
	headroom func(countBits int) int
	// adjust, if set, changes number k of an operand into one that makes sense there.
	adjust func(operand, k, seed int, value float64) float64
}

type verifiers map[dtype.Type]func(*judge)

func classic(f32, f64, c64, c128 func(*judge)) verifiers {
	return verifiers{dtype.F32: f32, dtype.F64: f64, dtype.C64: c64, dtype.C128: c128}
}

func reals(f32, f64 func(*judge)) verifiers { return classic(f32, f64, nil, nil) }

type (
	f32  = float32
	f64  = float64
	c64  = complex64
	c128 = complex128
)

var (
	dots = description{
		verify: classic(dot[f32], dot[f64], dot[c64], dot[c128]), multiplies: true, terms: length, headroom: ofSum,
	}
	indices = description{verify: classic(iamax[f32], iamax[f64], iamax[c64], iamax[c128]), terms: length, headroom: none}
	gers    = description{verify: classic(ger[f32], ger[f64], ger[c64], ger[c128]), multiplies: true}
)

var descriptions = map[*core.Routine]description{
	core.Dot: dots, core.Dotc: dots, core.Iamax: indices, core.Iamin: indices, core.Ger: gers, core.Gerc: gers,

	core.Nrm2:   {verify: classic(nrm2[f32], nrm2[f64], nrm2[c64], nrm2[c128]), terms: length, headroom: ofNorm},
	core.Asum:   {verify: classic(asum[f32], asum[f64], asum[c64], asum[c128]), terms: length, headroom: ofSum},
	core.Amax:   {verify: classic(amax[f32], amax[f64], amax[c64], amax[c128]), terms: length, headroom: none},
	core.Argmax: {verify: reals(argmax[f32], argmax[f64]), terms: length, headroom: none},
	core.Gemv: {
		verify: classic(gemv[f32], gemv[f64], gemv[c64], gemv[c128]), multiplies: true, terms: gemvLength, headroom: ofSum,
	},

	core.Axpy:      {verify: classic(axpy[f32], axpy[f64], axpy[c64], axpy[c128])},
	core.Axpby:     {verify: classic(axpby[f32], axpby[f64], axpby[c64], axpby[c128])},
	core.Scal:      {verify: classic(scal[f32], scal[f64], scal[c64], scal[c128])},
	core.Copy:      {verify: classic(copyVector[f32], copyVector[f64], copyVector[c64], copyVector[c128])},
	core.Swap:      {verify: classic(swap[f32], swap[f64], swap[c64], swap[c128])},
	core.DivOrZero: {verify: classic(divOrZero[f32], divOrZero[f64], divOrZero[c64], divOrZero[c128])},
	core.Dgmm:      {verify: classic(dgmm[f32], dgmm[f64], dgmm[c64], dgmm[c128]), multiplies: true},

	core.Rot:   {verify: classic(rot[f32], rot[f64], rot[c64], rot[c128])},
	core.Rotg:  {verify: classic(realRotg[f32], realRotg[f64], complexRotg[c64], complexRotg[c128])},
	core.Rotm:  {verify: reals(rotm[f32], rotm[f64]), adjust: rotmParam},
	core.Rotmg: {verify: reals(rotmg[f32], rotmg[f64]), adjust: rotmgWeights},
}

func length(c *core.Call) int { return c.N }

func gemvLength(c *core.Call) int {
	if c.Trans == core.NoTrans {
		return c.N
	}
	return c.M
}

// ofSum leaves room for complex terms, each of whose factors may be almost 2 times its binade.
func ofSum(countBits int) int { return countBits + 4 }

// ofNorm lets some norms overflow.
func ofNorm(countBits int) int { return countBits / 2 }

func none(int) int { return 0 }

// rotmParam cycles through the flags, and poisons the entries that a flag implies.
func rotmParam(operand, k, seed int, value float64) float64 {
	flag := seed&3 - 2
	switch diagonal := k == 1 || k == 4; {
	case operand != 2:
		return value
	case k == 0:
		return float64(flag)
	case flag == -2 || flag == 0 && diagonal || flag == 1 && !diagonal:
		return math.NaN()
	}
	return value
}

// rotmgWeights makes most weights positive: a negative d1 only gives zeros.
func rotmgWeights(operand, _, seed int, value float64) float64 {
	if operand < 2 && seed&3 != operand {
		return math.Abs(value)
	}
	return value
}
