package blas

import (
	"fmt"

	"github.com/vkblas/vkblas/internal/dtype"
)

// Real is a real element type that Go has.
type Real interface{ float32 | float64 }

// Complex is a complex element type.
type Complex interface{ complex64 | complex128 }

// Number is a real or complex element type that Go has.
type Number interface{ Real | complex64 | complex128 }

// Float is a real element type.
type Float interface{ Real | Float16 | BFloat16 }

// Element is a type that routines compute on.
type Element interface{ Number | Float16 | BFloat16 }

// Storable is a type that device memory holds: an element, an integer of [GemmEx], an index, or a byte of workspace.
type Storable interface {
	Element | int8 | int32 | int64 | byte
}

// Result is where a routine puts one value for each batch. With a []T or a *T
// the call waits for the device. With a Slice it is only queued.
type Result[T Storable] interface{ ~[]T | *T | Slice[T] }

// RealResult is a [Result] of T's real type: float32 for complex64, float64 for
// complex128, and otherwise T. Any other pairing gives [ErrNotImplemented].
type RealResult[T Element] interface {
	Result[T] | Result[float32] | Result[float64]
}

// IndexResult is a [Result] of indices, which on the host may also be ints. Where n does not fit an int32, an int32 result gives [ErrInvalidSize].
type IndexResult interface {
	Result[int32] | Result[int64] | ~[]int | *int
}

// Variable holds the few values that [Rotg] reads or writes: it is a [Result] of a [Number], and host memory makes
// the call wait. No narrower constraint admits a *T for a type parameter T, so any other type gives [ErrNotImplemented].
type Variable interface{}

// RealVariable is a [Variable] of a real type.
type RealVariable interface{}

// Scalar is alpha, beta, c or s in a routine on elements of type T. It is one of:
//
//   - a Go number, which is rounded to the type that the routine wants. One
//     that is too large for that type gives [ErrInvalidValue];
//   - a [Float16] or a [BFloat16];
//   - a [Slice] of one element, which the device reads when the call runs;
//   - the result of [PerBatch].
//
// All but a Go number must have the very type that the routine wants, which is
// T unless the routine says otherwise. Any other, and a complex number where a
// real one is wanted, gives [ErrNotImplemented].
type Scalar[T Element] interface {
	int | Element |
		Slice[T] | Slice[float32] | Slice[float64] |
		BatchScalar[T] | BatchScalar[float32] | BatchScalar[float64]
}

// ExScalar is a [Scalar] of [GemmEx], which wants it in the execution type. For [I32], a Go number must be whole.
type ExScalar interface {
	Scalar[Float16] | Scalar[complex64] | Scalar[complex128] | int32 | Slice[int32] | BatchScalar[int32]
}

// BatchScalar is a [Scalar] with one value for each batch. [PerBatch] makes it.
type BatchScalar[T Storable] struct{ values Slice[T] }

// PerBatch makes values[b] the scalar of batch b, so that the results of one
// call can feed the next without leaving the device. rocBLAS has no such scalars.
func PerBatch[T Storable](values Slice[T]) BatchScalar[T] { return BatchScalar[T]{values} }

// Datatype names the execution type of an Ex routine. The numbers are those of rocblas_datatype.
type Datatype int

// The execution types.
const (
	F16  Datatype = 150 // accepted where rocBLAS accepts it; the arithmetic is still float32
	F32  Datatype = 151 // float32
	F64  Datatype = 152 // float64
	C64  Datatype = 154 // complex64
	C128 Datatype = 155 // complex128
	I32  Datatype = 162 // int32
)

// String returns rocBLAS's name, such as "f32_r".
func (d Datatype) String() string { return dtype.Type(d).Name() }

// Side says on which side of the other factor a square or diagonal matrix stands. The numbers are those of rocblas_side.
type Side int

// The sides.
const (
	Left  Side = 141 // in Dgmm, scale the rows
	Right Side = 142 // in Dgmm, scale the columns
)

// String returns the constant's name.
func (s Side) String() string { return enumName("Side", s, Left, "Left", "Right") }

// Operation says how a routine reads a matrix. The numbers are those of rocblas_operation.
type Operation int

// The operations.
const (
	NoTrans   Operation = 111 // A
	Trans     Operation = 112 // Aᵀ
	ConjTrans Operation = 113 // Aᴴ
)

// String returns the constant's name.
func (o Operation) String() string {
	return enumName("Operation", o, NoTrans, "NoTrans", "Trans", "ConjTrans")
}

// Fill names the triangle of a matrix that is stored. The numbers are those of rocblas_fill.
type Fill int

// The triangles. Each includes the diagonal.
const (
	Upper Fill = 121
	Lower Fill = 122
)

// String returns the constant's name.
func (f Fill) String() string { return enumName("Fill", f, Upper, "Upper", "Lower") }

// Diagonal says whether a triangular matrix's diagonal is stored. The numbers are those of rocblas_diagonal.
type Diagonal int

// The kinds of diagonal.
const (
	NonUnit Diagonal = 131
	Unit    Diagonal = 132 // all ones, whatever is stored there
)

// String returns the constant's name.
func (d Diagonal) String() string { return enumName("Diagonal", d, NonUnit, "NonUnit", "Unit") }

// Semiring says what [GeamEx] computes. The numbers are those of rocblas_geam_ex_operation.
type Semiring int

// The semirings.
const (
	MinPlus Semiring = 0 // the minimum of sums
	PlusMin Semiring = 1 // the sum of minima
)

// String returns the constant's name.
func (s Semiring) String() string { return enumName("Semiring", s, MinPlus, "MinPlus", "PlusMin") }

// enumName takes the names of the values from first on. Any other prints as "Side(7)".
func enumName[E ~int](typeName string, value, first E, names ...string) string {
	if i := uint(value - first); i < uint(len(names)) {
		return names[i]
	}
	return fmt.Sprintf("%s(%d)", typeName, int(value))
}

func typeOf[T Storable]() dtype.Type {
	switch any((*T)(nil)).(type) {
	case *float32:
		return dtype.F32
	case *float64:
		return dtype.F64
	case *complex64:
		return dtype.C64
	case *complex128:
		return dtype.C128
	case *Float16:
		return dtype.F16
	case *BFloat16:
		return dtype.BF16
	case *int8:
		return dtype.I8
	case *int32:
		return dtype.I32
	case *int64:
		return dtype.I64
	default:
		return dtype.U8
	}
}
