package blas_test

import (
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/routine"
)

// fixture calls one form of a routine. No two of its sizes, increments and
// strides are equal, so an argument in the wrong place changes the result.
type fixture struct {
	*testing.T
	h        *blas.Handle
	form     routine.Form
	exec     blas.Datatype
	function any
	batches  int
	random   *rand.Rand
	operands int
	checks   []func()
}

// spread is an argument that stands for several parameters, or for none.
type spread interface{ parameters() []any }

type several []any

func (s several) parameters() []any { return s }

// operand has a copy on the host, which a test changes as the routine should.
type operand[T float32 | complex64] struct {
	several
	host        []T
	inc, stride int
}

// at is batch b of the host's copy.
func (o *operand[T]) at(b int) []T { return o.host[b*o.stride:] }

// newOperand is small integers, with room for a matrix in each batch.
func newOperand[T float32 | complex64](f *fixture, inc int) *operand[T] {
	f.operands++
	o := &operand[T]{inc: inc, stride: 80 + f.operands}
	for range o.stride * f.batches {
		z := complex(float64(1+f.random.IntN(30)), float64(f.random.IntN(30)-15))
		element, ok := any(complex64(z)).(T)
		if !ok {
			element = any(float32(real(z))).(T)
		}
		o.host = append(o.host, element)
	}
	return o
}

// send uploads the operand. An inc of 0 stands for a routine that takes none.
func (o *operand[T]) send(f *fixture) *operand[T] {
	device := upload(f, f.h, o.host...)
	o.several = several{device}
	if f.form == routine.Batched {
		var members []blas.Slice[T]
		for b := range f.batches {
			members = append(members, device.Slice(b*o.stride, (b+1)*o.stride))
		}
		batch, err := blas.NewBatch(f.h, members...)
		require.NoError(f, err)
		o.several = several{batch}
	}
	if o.inc != 0 {
		o.several = append(o.several, o.inc)
	}
	if f.form == routine.StridedBatched {
		o.several = append(o.several, o.stride)
	}
	f.checks = append(f.checks, func() {
		for i, got := range download(f, device) {
			near(f, o.host[i], got)
		}
	})
	return o
}

func (f *fixture) reals(inc int) *operand[float32] { return newOperand[float32](f, inc).send(f) }
func (f *fixture) complexes(inc int) *operand[complex64] {
	return newOperand[complex64](f, inc).send(f)
}

func (f *fixture) batchCount() several {
	if f.form == routine.Plain {
		return nil
	}
	return several{f.batches}
}

// call runs the function. An Ex form must first refuse an execution type that does not fit.
func (f *fixture) call(args ...any) {
	if f.exec != 0 {
		require.ErrorIs(f, f.invoke(append(args, blas.F64)), blas.ErrNotImplemented)
		args = append(args, f.exec)
	}
	require.NoError(f, f.invoke(args))
}

func (f *fixture) invoke(args []any) error {
	values := []reflect.Value{reflect.ValueOf(f.h)}
	for _, arg := range args {
		parameters := []any{arg}
		if s, ok := arg.(spread); ok {
			parameters = s.parameters()
		}
		for _, p := range parameters {
			values = append(values, reflect.ValueOf(p))
		}
	}
	err, _ := reflect.ValueOf(f.function).Call(values)[0].Interface().(error)
	return err
}

// near allows for the few roundings of a norm or a rotation.
func near(t require.TestingT, want, got any) {
	widen := func(x any) complex128 {
		if v := reflect.ValueOf(x); v.CanFloat() {
			return complex(v.Float(), 0)
		}
		return reflect.ValueOf(x).Complex()
	}
	require.LessOrEqual(t, cmplx.Abs(widen(want)-widen(got)), 0x1p-21*cmplx.Abs(widen(want)), "want %v, got %v", want, got)
}
