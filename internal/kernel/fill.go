package kernel

import "github.com/vkblas/vkblas/internal/dtype"

// FillVector moves bits, so it has one build for each size of element.
var FillVector = ElementwiseKernel{broadcasts: []int{0}, loadsNothing: true}.
	define(Kernel{Name: "fill_vector", Types: []string{"f16", "f32", "c64", "c128"}})

// AsFill turns a job of FillVector on any type into one of its build, with a host scalar in the bits that are to be stored.
func (e *Elementwise) AsFill() *Elementwise {
	if e.Scalars[0].Address == 0 {
		e.Raw = new([2][16]byte)
		e.Type.Put(e.Raw[0][:], e.Scalars[0].Value)
	}
	if e.Type = Moved(e.Type); e.Type == dtype.F64 {
		e.Type = dtype.C64
	}
	return e
}

// ZeroList clears a list of that length in each batch.
func ZeroList(t dtype.Type, list Operand, length, batch int) Job {
	list.Steps[0], list.Steps[1] = t.Size(), 0
	e := &Elementwise{Kernel: FillVector, Type: t, Dims: [3]int{length, 1, batch}}
	e.Operands[0] = list
	return e.AsFill()
}
