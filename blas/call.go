package blas

import (
	"reflect"
	"unsafe"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// call builds a routine.Call.
type call routine.Call

func plain(r *routine.Routine) *call { return &call{Entry: routine.Entry{Routine: r}} }

func batched(r *routine.Routine, count int) *call {
	return &call{Entry: routine.Entry{Routine: r, Form: routine.Batched}, Ints: routine.Ints{Batch: count}}
}

func strided(r *routine.Routine, count int) *call {
	return &call{Entry: routine.Entry{Routine: r, Form: routine.StridedBatched}, Ints: routine.Ints{Batch: count}}
}

func (c *call) ex(exec Datatype) *call {
	c.Ex, c.Exec = true, dtype.Type(exec)
	return c
}

// ints takes the sizes and enums, in the order of the routine's arguments.
func (c *call) ints(values ...int) *call {
	for i, value := range values {
		*c.Routine.Ints[i].In(&c.Ints) = value
	}
	return c
}

// scalars takes pointers to arguments that are Scalars. Here and in variable, a
// pointer goes into an interface without the allocation that a value would need.
func (c *call) scalars(args ...any) *call {
	for i, arg := range args {
		c.Scalars[i] = scalar(arg)
	}
	return c
}

func (c *call) run(h *Handle, operands ...routine.Operand) error {
	copy(c.Operands[:], operands)
	return h.unwrap().Run((*routine.Call)(c))
}

func (s Slice[T]) operand(inc int) routine.Operand { return s.strided(inc, 0) }

func (s Slice[T]) strided(inc, stride int) routine.Operand {
	return routine.Operand{Type: typeOf[T](), Span: s.span, Inc: inc, Stride: stride}
}

func (b Batch[T]) operand(inc int) routine.Operand {
	return routine.Operand{Type: typeOf[T](), Table: b.table, Inc: inc}
}

func scalar(arg any) (s routine.Scalar) {
	host := func(t dtype.Type, x float64) routine.Scalar { return routine.Scalar{Type: t, Value: complex(x, 0)} }
	switch arg := arg.(type) {
	case *int:
		return host(routine.AnyReal, float64(*arg))
	case *int32:
		return host(routine.AnyReal, float64(*arg))
	case *float32:
		return host(routine.AnyReal, float64(*arg))
	case *float64:
		return host(routine.AnyReal, *arg)
	case *complex64:
		return routine.Scalar{Type: routine.AnyComplex, Value: complex128(*arg)}
	case *complex128:
		return routine.Scalar{Type: routine.AnyComplex, Value: *arg}
	case *Float16:
		return host(dtype.F16, float64(arg.Float32()))
	case *BFloat16:
		return host(dtype.BF16, float64(arg.Float32()))
	}
	_ = asScalar[float32](arg, &s) || asScalar[float64](arg, &s) ||
		asScalar[complex64](arg, &s) || asScalar[complex128](arg, &s) ||
		asScalar[Float16](arg, &s) || asScalar[BFloat16](arg, &s) || asScalar[int32](arg, &s)
	return s
}

// asScalar fills s if arg points to a device scalar of type T.
func asScalar[T Storable](arg any, s *routine.Scalar) bool {
	switch arg := arg.(type) {
	case *Slice[T]:
		s.Span = arg.span
	case *BatchScalar[T]:
		s.Span, s.PerBatch = arg.values.span, true
	default:
		return false
	}
	s.Type, s.OnDevice = typeOf[T](), true
	return true
}

// variable takes a pointer to an argument that is a Result of any type.
func variable[V any](arg *V) routine.Operand { return stridedVariable(arg, 0) }

func stridedVariable[V any](arg *V, stride int) routine.Operand {
	o := routine.Operand{Stride: stride}
	switch t := reflect.TypeFor[V](); t.Kind() {
	case reflect.Slice:
		elements := *(*[]byte)(unsafe.Pointer(arg))
		o.Type = resultType(t.Elem())
		o.Host = unsafe.Slice(unsafe.SliceData(elements), len(elements)*o.Type.Size())
	case reflect.Pointer:
		o.Type = resultType(t.Elem())
		if element := *(**byte)(unsafe.Pointer(arg)); element != nil {
			o.Host = unsafe.Slice(element, o.Type.Size())
		}
	default:
		_ = onDevice[float32](arg, &o) || onDevice[float64](arg, &o) || onDevice[complex64](arg, &o) || onDevice[complex128](arg, &o) ||
			onDevice[Float16](arg, &o) || onDevice[BFloat16](arg, &o) || onDevice[int32](arg, &o) || onDevice[int64](arg, &o)
	}
	return o
}

// onDevice fills o if arg points to a Slice[T].
func onDevice[T Storable](arg any, o *routine.Operand) bool {
	s, ok := arg.(*Slice[T])
	if ok {
		o.Type, o.Span = typeOf[T](), s.span
	}
	return ok
}

// resultType is 0 for a type that no result has.
func resultType(t reflect.Type) dtype.Type {
	switch t {
	case reflect.TypeFor[Float16]():
		return dtype.F16
	case reflect.TypeFor[BFloat16]():
		return dtype.BF16
	}
	return resultKinds[t.Kind()]
}

// The library runs on 64-bit machines only.
var resultKinds = [reflect.UnsafePointer + 1]dtype.Type{
	reflect.Float32: dtype.F32, reflect.Float64: dtype.F64, reflect.Complex64: dtype.C64, reflect.Complex128: dtype.C128,
	reflect.Int32: dtype.I32, reflect.Int64: dtype.I64, reflect.Int: dtype.I64,
}
