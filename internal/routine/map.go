package routine

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
)

// Map is E = an expression of A, B, C and D, element by element. Its operands may have any steps.
var Map = define(Routine{
	Name: "map", Extension: true,
	Args: []Arg{
		Formula, M, N, matrix("A", Read), matrix("B", Read), matrix("C", Read), matrix("D", Read), matrix("E", Write).over("A", "B", "C", "D"), Batch,
	},
	// These are for the formulas. A program may mix its types more freely.
	Types: logging("b_type=B", append(each(f16, bf16, f32, f64),
		Types{Name: "hsmap", All: f32, But: but{"A": f16}}, Types{Name: "dsmap", All: f32, But: but{"A": f64}},
	)),
	Mixes: mixesTypes,
	Ignores: func(own *kernel.Program, ints Ints, operand int) bool {
		return operand >= program(own, ints.Formula).Inputs && operand != mapOutput
	},
	Check: checkMap, Trial: Trial{Set: "expression"},
	Plan: func(p *Placed) kernel.Job {
		job := &kernel.Map{Program: program(p.Program, p.Formula), Dims: p.Dims()}
		for i := range job.Operands {
			// The kernel has its output first.
			from := (i + mapOutput) % len(job.Operands)
			job.Operands[i], job.Types[i] = p.At[from], p.Operands[from].Type
		}
		return job
	},
})

const mapOutput = kernel.MaxInputs

// OwnProgram is the Formula of a call with a Program.
const OwnProgram = 2

func program(own *kernel.Program, formula int) *kernel.Program {
	return cmp.Or(own, &kernel.Samples[min(uint(formula), OwnProgram-1)])
}

// mixesTypes takes one real type, or f32 and one other.
func mixesTypes(types [MaxOperands]dtype.Type) bool {
	other := f32
	for _, t := range types[:mapOutput+1] {
		if other == f32 {
			other = t
		} else if t != f32 && t != other {
			return false
		}
	}
	return !other.IsComplex()
}

func checkMap(c *Call) (Verdict, error) {
	err := cmp.Or(c.notNegative(M), c.notNegative(N), c.notNegative(Batch), c.checkConstants())
	if c.Program == nil {
		err = cmp.Or(c.checkEnums(), err)
	}
	if err != nil || c.IsEmpty() {
		return DoNothing, err
	}
	return Compute, c.nulls()
}

func (c *Call) checkConstants() error {
	if slices.ContainsFunc(c.Operands[:], func(o Operand) bool { return o.Type == f64 }) {
		return nil
	}
	for _, x := range program(c.Program, c.Formula).Constants {
		if math.IsInf(real(dtype.F32.Round(complex(x, 0))), 0) && !math.IsInf(x, 0) {
			return status.Because(status.InvalidValue, "the constant %v does not fit %v", x, f32)
		}
	}
	return nil
}
