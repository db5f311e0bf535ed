package routine

import (
	"cmp"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
)

// Content is what an input of a solver has to be.
type Content int

// The contents.
const (
	// Anything may be singular, or badly conditioned.
	Anything Content = iota
	// Dominant matrices need no pivots. Factors are an L and a U.
	Dominant
	Factors
	// Of a Definite or a SelfAdjoint matrix, and of a Factor, only the triangle that Uplo names is read.
	Definite
	SelfAdjoint
	Factor
	Reflectors
	Weights
	Pivots
)

func (s OperandSpec) holding(content Content) OperandSpec {
	s.Holds = content
	return s
}

func block(name string, access Access, rows, cols Dim) OperandSpec {
	return OperandSpec{Name: name, Kind: Matrix, Access: access, Rows: rows, Cols: cols}
}

func list(name string, access Access, length Dim) OperandSpec {
	return OperandSpec{Name: name, Kind: List, Access: access, Rows: length}
}

func shorterSide(v *Ints) *Int {
	if v.M <= v.N {
		return M
	}
	return N
}

func longerSide(v *Ints) *Int {
	if v.M <= v.N {
		return N
	}
	return M
}

// The operands of a solver that do not have its matrices' type.
var (
	integerOperands = []string{"ipiv", "info", "n_sweeps"}
	realOperands    = []string{"abstol", "residual", "W", "D", "E"}
)

// solver completes a description, given the multiply-adds of one problem. Its scalars are passed by value.
// complexName, if set, is the routine's name on complex matrices.
func solver(r Routine, complexName string, multiplyAdds func(m, n, k float64) float64) *Routine {
	for _, t := range classic {
		t.But = but{}
		for _, name := range integerOperands {
			t.But[name] = i32
		}
		for _, name := range realOperands {
			t.But[name] = t.All.Real()
		}
		if complexName != "" && t.All.IsComplex() {
			t.Name, t.Function = t.All.Letter()+complexName, complexName
		}
		r.Types = append(r.Types, t)
	}
	r.Check = checkSolver
	r.Flops = func(c *Call) float64 {
		return c.multiplyAdds(multiplyAdds(float64(c.Dims()[0]), float64(c.N), float64(c.K)))
	}
	r.Args, r.Solver, r.Fast, r.Log.NoBytes, r.Trial.Set = append(slices.Clone(r.Args), Batch), true, true, true, "solvers"
	return define(r)
}

// checkSolver has rocSOLVER's order, in which the quick return comes last.
func checkSolver(c *Call) (Verdict, error) {
	err := c.CheckQuery()
	for i := range c.Routine.Operands {
		if c.batch() > 0 || c.Routine.Operands[i].IsArray() {
			err = cmp.Or(err, c.nullOperand(i))
		}
	}
	if c.IsEmpty() {
		return ZeroResults, err
	}
	return Compute, err
}

// CheckQuery makes the checks of a size query: in rocSOLVER all but those of the pointers, and in rocBLAS none.
func (c *Call) CheckQuery() error {
	if !c.Routine.Solver {
		return nil
	}
	return cmp.Or(c.checkEnums(), c.checkSizes(), c.checkSolverSizes())
}

// checkSolverSizes refuses all that a plan could not take.
func (c *Call) checkSolverSizes() error {
	if err := c.checkWithin(); err != nil {
		return err
	}
	longest := cmp.Or(c.Routine.Longest, kernel.MaxSolverSide)
	for _, p := range c.Routine.Ints {
		switch value := *p.In(&c.Ints); {
		case p == Sweeps && value < 1:
			return status.Because(status.InvalidSize, "%s %d < 1", p.Name, value)
		case p.IsSize() && p != Batch && value > longest && !c.IsEmpty():
			return aboveLimit(p, value, longest)
		case value < 0 && p.IsSize():
			return c.notNegative(p)
		}
	}
	return nil
}

func (c *Call) hasNoElements(i int) bool {
	rows, cols := c.Routine.Operands[i].Shape(&c.Ints)
	return min(rows, cols) <= 0
}

// lastMatrix is the one that a solver gives its answer in.
func (r *Routine) lastMatrix() (last int) {
	for i := range r.Operands {
		if r.Operands[i].Kind == Matrix {
			last = i
		}
	}
	return last
}

// solver finds the operands by their kinds. An upper triangle is read as the lower one of the conjugate transpose.
func (p *Placed) solver() kernel.Solver {
	s := kernel.Solver{Type: p.KernelType(), Batch: p.Batch, Portable: p.Portable, A: p.wholeAt(0), Info: p.numbers("info")}
	if last := p.Routine.lastMatrix(); last > 0 {
		s.B = p.wholeAt(last)
	}
	if i := slices.IndexFunc(p.Routine.Operands, func(s OperandSpec) bool { return s.Kind == List }); i >= 0 {
		s.List = p.numbers(p.Routine.Operands[i].Name)
	}
	if p.Routine.Has(Uplo) && p.Uplo == Upper {
		s.A = s.A.Transpose(true)
	}
	return s
}

func (p *Placed) wholeAt(i int) kernel.Matrix {
	stored := p.Stored(i)
	return kernel.Matrix{Operand: p.At[i], Shape: kernel.Dense(stored.Rows, stored.Cols, stored.Leading)}
}

// numbers is the operand of that name, if the routine has it.
func (p *Placed) numbers(name string) kernel.Numbers {
	i := p.Routine.OperandNamed(name)
	if i < 0 {
		return kernel.Numbers{}
	}
	return kernel.Numbers{Operand: p.At[i], Wide: p.Operands[i].Type.Size() == 8}
}

// onlyOwnTranspose refuses the conjugate transpose of reals, and the plain one of complex numbers.
func onlyOwnTranspose(t dtype.Type) int {
	if t.IsComplex() {
		return Trans
	}
	return ConjTrans
}
