package routine

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
)

// Verdict is what a call that passed its checks goes on to do.
type Verdict int

// The verdicts.
const (
	Compute Verdict = iota
	DoNothing
	ZeroResults
)

// Check makes rocBLAS's checks and quick returns, in its order.
func (c *Call) Check() (Verdict, error) {
	if c.Routine.Check != nil {
		return c.Routine.Check(c)
	}
	return checkInOrder(c)
}

func checkInOrder(c *Call) (Verdict, error) {
	// Without a matrix, a negative size is only an empty one.
	if c.Routine.HasMatrix {
		if err := cmp.Or(c.checkEnums(), c.checkSizes()); err != nil {
			return DoNothing, err
		}
	}
	if c.IsEmpty() || c.Routine.NoOp != nil && c.Routine.NoOp(c) {
		return DoNothing, nil
	}
	return Compute, c.nulls()
}

func (c *Call) checkEnums() error {
	for _, p := range c.Routine.Ints {
		if value := *p.In(&c.Ints); p.Words != nil && uint(value-p.Default) >= uint(len(p.Words)) {
			return status.Because(status.InvalidValue, "%s %d is none of %s", p.Name, value, strings.Join(p.Words, ", "))
		}
		if value := *p.In(&c.Ints); !c.Routine.Takes(p, value, c.Type()) {
			return status.Because(status.InvalidValue, "%s cannot be %s in %v", p.Name, p.Text(value), c.Type())
		}
	}
	return nil
}

// Takes reports whether the routine allows one of an enum's own values on that type.
func (r *Routine) Takes(p *Int, value int, t dtype.Type) bool {
	if p.Unused != 0 {
		return value != p.Unused
	}
	return r.Refuses == nil || p.Default != NoTrans || value != r.Refuses(t)
}

func (c *Call) checkSizes() error {
	r := c.Routine
	for _, p := range r.Ints {
		if err := c.notNegative(p); err != nil {
			return err
		}
		if size := *p.In(&c.Ints); p.Most > 0 && size > p.Most {
			return aboveLimit(p, size, p.Most)
		}
	}
	for i := range r.Operands {
		switch spec, inc := &r.Operands[i], c.Operands[i].Inc; {
		case spec.Kind == Vector && r.NonzeroInc && inc == 0:
			return status.Because(status.InvalidSize, "%s is 0", spec.IncName())
		case spec.Kind != Matrix:
		case spec.Stored&banded != 0:
			if rows, _ := spec.Shape(&c.Ints); inc < rows {
				return status.Because(status.InvalidSize, "%s %d < the band's %d diagonals", spec.IncName(), inc, rows)
			}
		case inc < spec.Rows.Of(&c.Ints):
			return status.Because(status.InvalidSize, "%s %d < %s %d", spec.IncName(), inc, spec.Rows(&c.Ints).Name, spec.Rows.Of(&c.Ints))
		case inc < r.LeastLD:
			return status.Because(status.InvalidSize, "%s %d < %d", spec.IncName(), inc, r.LeastLD)
		}
	}
	return nil
}

func aboveLimit(p *Int, size, limit int) error {
	return status.Because(status.InvalidSize, "%s %d is above this routine's limit of %d", p.Name, size, limit)
}

func (c *Call) checkWithin() error {
	for _, pair := range c.Routine.Within {
		if size, bound := pair[0], pair[1]; size.Of(&c.Ints) > bound.Of(&c.Ints) {
			return status.Because(status.InvalidSize, "%s %d > %s %d", size(&c.Ints).Name, size.Of(&c.Ints), bound(&c.Ints).Name, bound.Of(&c.Ints))
		}
	}
	return nil
}

func (c *Call) notNegative(p *Int) error {
	if n := *p.In(&c.Ints); n < 0 && p.IsSize() {
		return status.Because(status.InvalidSize, "%s %d < 0", strings.ReplaceAll(p.Name, "_", " "), n)
	}
	return nil
}

// samePointer reports whether two operands start at one address, or are both null.
func (c *Call) samePointer(i, j int) bool { return c.Operands[i].Address() == c.Operands[j].Address() }

// checkInPlace refuses a matrix that is the output's own, but is laid out in another way.
func (c *Call) checkInPlace(input, output int) error {
	in, out := &c.Routine.Operands[input], &c.Routine.Operands[output]
	if c.samePointer(input, output) && (in.IsTransposed(&c.Ints) || c.Operands[input].Inc != c.Operands[output].Inc) {
		return status.Because(status.InvalidSize, "%s is %s, which needs %s = %s and no transpose", out.Name, in.Name, in.IncName(), out.IncName())
	}
	return nil
}

func (c *Call) nullScalars() error {
	for i, name := range c.Routine.Scalars {
		if s := &c.Scalars[i]; s.OnDevice && s.Span.IsNull() {
			return status.Because(status.InvalidPointer, "%s is null", name)
		}
	}
	return nil
}

func (c *Call) nullOperand(i int) error {
	if c.Operands[i].IsNull() && c.Access(i) != 0 {
		return status.Because(status.InvalidPointer, "%s is null", c.Routine.Operands[i].Name)
	}
	return nil
}

func (c *Call) nulls() error {
	for i := range c.Routine.Operands {
		if err := c.nullOperand(i); err != nil {
			return err
		}
	}
	return c.nullScalars()
}

// CheckSlices refuses an argument that came from a range outside its slice, even if the call would not use it.
func (c *Call) CheckSlices() error {
	for i := range c.Routine.Operands {
		if err := c.Operands[i].Span.CheckRange(c.Routine.Operands[i].Name); err != nil {
			return err
		}
	}
	for i, name := range c.Routine.Scalars {
		if err := c.Scalars[i].Span.CheckRange(name); err != nil {
			return err
		}
	}
	return nil
}

// The most elements that one call may work through, and the most operations: minutes on a small GPU.
const (
	MaxWork  = 1 << 38
	maxFlops = 1 << 51
)

// CheckLimits holds our own limits on sizes, which rocBLAS does not have.
func (c *Call) CheckLimits() error {
	if c.Routine.Product || c.Routine.Solver {
		return c.checkMatrixLimits()
	}
	if dims := c.Dims(); volume(dims) > MaxWork {
		return status.Because(status.InvalidSize, "%d by %d elements in %d batches is above the limit of 2^38 for one call", dims[0], dims[1], dims[2])
	}
	for i := range c.Routine.Operands {
		if c.N > math.MaxInt32 && c.IsIndex(i) && c.Operands[i].Type == i32 {
			return status.Because(status.InvalidSize, "an index up to n %d does not fit an int32 result", c.N)
		}
	}
	return nil
}

func (c *Call) checkMatrixLimits() error {
	if flops := c.Routine.Flops(c); flops > maxFlops {
		return status.Because(status.InvalidSize, "%.3g operations are above the limit of 2^51 for one call", flops)
	}
	inPart := c.Routine.Solver || slices.ContainsFunc(c.Routine.Operands, func(s OperandSpec) bool { return s.Stored != 0 })
	for i := range c.Routine.Operands {
		name, l := c.Routine.Operands[i].Name, c.Layout(i)
		switch span := device.Plus(device.Times(l.Dims[0]-1, abs(l.Steps[0])), device.Times(l.Dims[1]-1, abs(l.Steps[1]))); {
		case l.Length == 0:
		case c.elements(i) > MaxWork:
			return status.Because(status.InvalidSize, "%s has %.3g elements in all batches, above the limit of 2^38 for one call", name, c.elements(i))
		case c.Access(i) == 0:
		case inPart && span >= kernel.MaxStored:
			return status.Because(status.InvalidSize, "one batch of %s spans more than this routine's limit of 2^30 elements", name)
		case l.Steps[1] > math.MaxUint32:
			return status.Because(status.InvalidSize, "the leading dimension of %s is above the limit of 2^32 - 1", name)
		}
	}
	return nil
}
