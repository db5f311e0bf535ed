package harness

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/reference"
)

//go:generate go run ../generate

// ownOracles holds the routines that judge their reference's results in a way of their own.
var ownOracles = map[*routine.Routine]func(*judge, []reflect.Value){}

// run calls the routine's reference, which takes the arguments in their order, and holds each output to what comes back.
// An output that the reference writes in place must have those bits. Others are returned, and their type says how near they must be.
func (j *judge) run() {
	j.Form = routine.Plain
	if j.IsEmpty() {
		for i, spec := range j.Routine.Operands {
			if spec.Kind == routine.Result {
				j.equal(i, 0)
			}
		}
		return
	}
	if j.Routine.Product {
		j.judgeProduct()
		return
	}
	if j.Routine.Solver {
		j.judgeSolver()
		return
	}
	returned, arrays := j.reference(j.Ints)
	if own := ownOracles[j.Routine]; own != nil {
		own(j, returned)
		return
	}
	for i, spec := range j.Routine.Operands {
		switch t := j.Operands[i].Type; {
		case spec.Access&routine.Write == 0:
		case len(returned) == 0:
			j.compare(i, convert(arrays[i], j.passedAs(i), t))
		default:
			j.judgeReturned(i, returned[0].Interface())
			returned = returned[1:]
		}
	}
}

func (j *judge) judgeReturned(i int, returned any) {
	switch want := returned.(type) {
	case int:
		if want > period {
			want += j.leftOut
		}
		j.equal(i, float64(want))
	case float32:
		j.equal(i, float64(want))
	case float64:
		j.equal(i, want)
	case []reference.Sum:
		// A real product loses up to half a subnormal. Alpha scales those of the sum, and alpha and beta add their own.
		lost := float64(j.Routine.Trial.Summed.Of(&j.Ints))*(math.Abs(real(j.scalar(0)))+math.Abs(imag(j.scalar(0)))) + 2
		if !j.Type().IsComplex() {
			lost /= 2
		}
		j.sums(i, lost, want...)
	default:
		if sum := j.wholeSum(want); j.Routine.Trial.Growth == routine.Norm {
			j.withinUlps(i, sum.Re)
		} else {
			j.sums(i, float64(j.N+j.leftOut), sum)
		}
	}
}

// wholeSum is a vector's sum or norm. That of a long tiled one follows from those of one period and of the rest.
func (j *judge) wholeSum(returned any) reference.Sum {
	asSum := func(returned any) reference.Sum {
		if wide, ok := returned.(reference.Wide); ok {
			return reference.Sum{WideComplex: reference.WideComplex{Re: wide}, Terms: wide}
		}
		return returned.(reference.Sum)
	}
	if j.leftOut == 0 {
		return asSum(returned)
	}
	ofFirst := func(n int) reference.Sum {
		returned, _ := j.reference(routine.Ints{N: n})
		return asSum(returned[0].Interface())
	}
	n := j.N + j.leftOut
	one, rest, periods := ofFirst(period), ofFirst(n%period), reference.NewWide(float64(n/period))
	if j.Routine.Trial.Growth == routine.Norm {
		return asSum(periods.Mul(one.Re).Mul(one.Re).Add(rest.Re.Mul(rest.Re)).Sqrt())
	}
	return reference.Sum{
		WideComplex: reference.WideComplex{Re: periods.Mul(one.Re).Add(rest.Re), Im: periods.Mul(one.Im).Add(rest.Im)},
		Terms:       periods.Mul(one.Terms).Add(rest.Terms),
	}
}

// arguments finds the routine's reference, and what to pass it. other gives an increment or an operand, or nothing to leave it out.
func (j *judge) arguments(ints routine.Ints, other func(routine.Param, reflect.Type) reflect.Value) (function reflect.Value, args []reflect.Value) {
	function = reflect.ValueOf(references[j.Signature()])
	next := func() reflect.Type { return function.Type().In(min(len(args), function.Type().NumIn()-1)) }
	pass := func(value any) { args = append(args, reflect.ValueOf(value).Convert(next())) }
	for _, p := range j.Routine.Params(routine.Plain, j.Ex) {
		switch {
		case p.Kind == routine.IntParam && p.Int.IsSize():
			pass(*p.Int.In(&ints))
		case p.Kind == routine.IntParam && p.Int.Words != nil:
			pass(*p.Int.In(&ints) - p.Int.Default)
		case p.Kind == routine.ScalarParam && next().Kind() >= reflect.Complex64:
			pass(j.scalar(p.Index))
		case p.Kind == routine.ScalarParam:
			pass(real(j.scalar(p.Index)))
		case p.Kind == routine.IncParam || p.Kind == routine.OperandParam:
			if value := other(p, next()); value.IsValid() {
				args = append(args, value)
			}
		}
	}
	return function, args
}

// reference also returns the bytes of the arrays that it passed: packed, and widened from 16 bits.
func (j *judge) reference(ints routine.Ints) (returned []reflect.Value, arrays [firstScalar][]byte) {
	function, args := j.arguments(ints, func(p routine.Param, of reflect.Type) (value reflect.Value) {
		switch spec := &j.Routine.Operands[p.Index]; {
		case p.Kind == routine.IncParam && spec.Kind == routine.Matrix:
			return reflect.ValueOf(spec.Rows.Of(&ints))
		case p.Kind == routine.IncParam:
			return reflect.ValueOf(1)
		case spec.IsArray() || spec.IsPartial():
			value, arrays[p.Index] = j.load(p.Index, of)
		case spec.Access&routine.Read != 0:
			value, _ = j.load(p.Index, reflect.SliceOf(of))
			value = value.Index(0)
		}
		return value
	})
	return function.Call(args), arrays
}

// passedAs is the type that the reference has operand i in.
func (j *judge) passedAs(i int) dtype.Type {
	switch {
	case j.IsIndex(i):
		return dtype.I64
	case j.Type() == dtype.F64:
		return dtype.F64
	}
	return j.Operands[i].Type.Compute()
}

// load returns operand i as a slice of that type, and its bytes. An operand that was not given is all poison.
func (j *judge) load(i int, of reflect.Type) (reflect.Value, []byte) {
	t, passed, dims := j.Operands[i].Type, j.passedAs(i), j.Layout(i).Dims
	array := reflect.MakeSlice(of, dims[0]*dims[1], dims[0]*dims[1])
	packed := unsafe.Slice((*byte)(array.UnsafePointer()), array.Len()*passed.Size())
	switch rest := packed; {
	case j.before[i] == nil:
		copy(packed, poison(passed, i, len(packed)))
	case t != passed:
		copy(packed, convert(gather(&j.Call, i, j.before[i]), t, passed))
	default:
		eachRun(&j.Call, i, func(at, size int) { rest = rest[copy(rest, j.before[i][at:at+size]):] })
	}
	return array, packed
}
