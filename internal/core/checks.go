package core

import (
	"cmp"

	"github.com/vkblas/vkblas/internal/dtype"
)

// This file holds rocBLAS's orders of checks, shared by the shape of the arguments.

// verdict is what a call that passed its checks goes on to do.
type verdict int

const (
	compute verdict = iota
	doNothing
	zeroResults
)

func (c *Call) nullScalars() error {
	for i, name := range c.Routine.Scalars {
		if s := &c.Scalars[i]; s.OnDevice && s.Span.IsNull() {
			return because(InvalidPointer, "%s is null", name)
		}
	}
	return nil
}

func (c *Call) nullOperand(i int) error {
	if c.Operands[i].IsNull() && c.Access(i) != 0 {
		return because(InvalidPointer, "%s is null", c.Routine.Operands[i].Name)
	}
	return nil
}

func (c *Call) nullResults() error {
	for i := range c.Routine.Operands {
		if err := c.nullOperand(i); err != nil && c.Routine.Operands[i].Kind == Result {
			return err
		}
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

func checkReduction(c *Call) (verdict, error) {
	if err := c.nullResults(); err != nil || c.IsEmpty() {
		return zeroResults, err
	}
	return compute, c.nulls()
}

func checkDot(c *Call) (verdict, error) {
	if c.Batch <= 0 {
		return doNothing, notNegative("batch count", c.Batch)
	}
	return checkReduction(c)
}

func checkElementwise(c *Call) (verdict, error) {
	if c.IsEmpty() {
		return doNothing, nil
	}
	return compute, c.nulls()
}

func checkAxpy(c *Call) (verdict, error) {
	if c.IsEmpty() {
		return doNothing, nil
	}
	if err := cmp.Or(c.nullScalars(), c.checkTypes()); err != nil || c.Scalars[0].isHost(0) {
		return doNothing, err
	}
	return compute, c.nulls()
}

func checkScal(c *Call) (verdict, error) {
	if c.IsEmpty() {
		return doNothing, nil
	}
	early := c.nulls()
	if c.Ex {
		early = cmp.Or(c.checkTypes(), c.nullScalars())
	}
	if early != nil || c.Scalars[0].isHost(1) {
		return doNothing, early
	}
	return compute, c.nulls()
}

func checkRotm(c *Call) (verdict, error) {
	const param, identity = 2, -2
	if c.IsEmpty() {
		return doNothing, nil
	}
	if err := c.nullOperand(param); err != nil {
		return doNothing, err
	}
	p := &c.Operands[param]
	if p.Host == nil {
		return compute, c.nulls()
	}
	shared := c.Form == Plain || c.Form == StridedBatched && p.Stride == 0
	if shared && len(p.Host) >= p.Type.Size() && p.Type.Get(p.Host) == identity {
		return doNothing, nil
	}
	if err := c.nulls(); err != nil || c.Form == Plain {
		return compute, err
	}
	return doNothing, because(NotImplemented, "a batched call with param on the host")
}

func checkDgmm(c *Call) (verdict, error) {
	if c.Side != Left && c.Side != Right {
		return doNothing, because(InvalidValue, "side %d is neither left nor right", c.Side)
	}
	if err := c.checkMatrixSizes(0); err != nil {
		return doNothing, err
	}
	return checkElementwise(c)
}

func checkGemv(c *Call) (verdict, error) {
	if c.Trans < NoTrans || c.Trans > ConjTrans {
		return doNothing, because(InvalidValue, "trans %d is not an operation", c.Trans)
	}
	return checkLevel2(c, c.Scalars[0].isHost(0) && c.Scalars[1].isHost(1))
}

func checkGer(c *Call) (verdict, error) { return checkLevel2(c, c.Scalars[0].isHost(0)) }

func checkLevel2(c *Call, changesNothing bool) (verdict, error) {
	if err := c.checkMatrixSizes(1); err != nil {
		return doNothing, err
	}
	for i := range c.Routine.Operands {
		if spec := &c.Routine.Operands[i]; spec.Kind == Vector && c.Operands[i].Inc == 0 {
			return doNothing, because(InvalidSize, "%s is 0", spec.IncName())
		}
	}
	if changesNothing {
		return doNothing, nil
	}
	return checkElementwise(c)
}

func (c *Call) checkMatrixSizes(leastLD int) error {
	if err := cmp.Or(notNegative("m", c.M), notNegative("n", c.N), notNegative("batch count", c.Batch)); err != nil {
		return err
	}
	for i := range c.Routine.Operands {
		switch spec, ld := &c.Routine.Operands[i], c.Operands[i].Inc; {
		case spec.Kind != Matrix:
		case ld < c.M:
			return because(InvalidSize, "%s %d < m %d", spec.IncName(), ld, c.M)
		case ld < leastLD:
			return because(InvalidSize, "%s %d < %d", spec.IncName(), ld, leastLD)
		}
	}
	return nil
}

func notNegative(name string, n int) error {
	if n < 0 {
		return because(InvalidSize, "%s %d < 0", name, n)
	}
	return nil
}

// checkLimits holds our own limits on sizes, which rocBLAS does not have.
func (c *Call) checkLimits() error {
	if c.work() > MaxWork {
		dims := c.Dims()
		return because(InvalidSize, "%d by %d elements in %d batches is above the limit of 2^38 for one call", dims[0], dims[1], dims[2])
	}
	const maxInt32 = 1<<31 - 1
	for i := range c.Routine.Operands {
		if c.Operands[i].Type == dtype.I32 && c.N > maxInt32 {
			return because(InvalidSize, "an index up to n %d does not fit an int32 result", c.N)
		}
	}
	return nil
}
