package harness

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/reference"
)

// lapackThreshold is the scaled residual at which LAPACK's own tests fail.
const lapackThreshold = 30

// judgeSolver hands the reference each operand as it was and as it is.
func (j *judge) judgeSolver() {
	f := j.formatFor(0)
	s := &reference.Solve{
		Operands: map[string]reference.Operand{}, Complex: j.Type().IsComplex(), Eps: math.Ldexp(1, -f.fraction), Tiny: math.Ldexp(1, f.tiniest()),
		Uplo: reference.Uplo(j.Uplo - routine.Upper), Op: reference.Operation(max(j.TransA-routine.NoTrans, 0)), Side: reference.Side(j.Side - routine.Left),
		Vectors: j.Vectors == routine.OriginalVectors, Sorts: j.Sort != routine.Unsorted, Tolerance: real(j.Scalars[0].Value), MostSweeps: j.Sweeps,
	}
	if j.mayFlush {
		s.Tiny = math.Ldexp(1, f.lowest)
	}
	for i, spec := range j.Routine.Operands {
		s.Operands[spec.Name] = reference.Operand{Before: j.matrix(i, j.before[i]), After: j.matrix(i, j.after[i])}
	}
	ratio, err := references[j.Signature()].(func(*reference.Solve) (float64, error))(s)
	const printable = 1e300 // JSON has no infinity
	j.worst = Deviation{Share: min(ratio/lapackThreshold, printable), Units: min(ratio, printable), Unit: "n·eps"}
	switch {
	case err != nil:
		j.err = fmt.Errorf("%w: %w", ErrWrong, err)
	case !(ratio < lapackThreshold):
		j.err = fmt.Errorf("%w: a scaled residual is %.3g, and LAPACK's threshold is %d", ErrWrong, ratio, lapackThreshold)
	case j.Vectors == routine.NoVectors && !j.loose && !bytes.Equal(gather(&j.Call, 0, j.before[0]), gather(&j.Call, 0, j.after[0])):
		j.fail(0, 0, "or another element changed, though no vectors were asked for")
	}
}

func (j *judge) matrix(i int, memory []byte) reference.Matrix {
	shape, t := j.Stored(i), j.Operands[i].Type
	m := reference.Matrix{Rows: shape.Rows, Cols: shape.Cols, Data: make([]complex128, shape.Rows*shape.Cols)}
	for row, col := range elementsOf(&shape, math.MaxInt) {
		m.Data[row+col*m.Rows] = t.Get(memory[shape.Offset(row, col)*t.Size():])
	}
	return m
}

// fillSolver is Fill for a solver. The kinds of data stand for LAPACK's kinds of test matrix.
func fillSolver(call *routine.Call, i int, kind Kind, seed int, memory []byte) {
	if kind == Mixed {
		kind = Edges[seed%len(Edges)]
	}
	shape, t, content := call.Stored(i), call.Operands[i].Type, call.Routine.Operands[i].Holds
	m := testMatrix{content, kind, mix(mix(uint64(seed)) + uint64(i)), formatOf(t), shape.Rows, shape.Cols, i == 0}
	inParallel(&shape, func(row, col int) {
		element, x := memory[shape.Offset(row, col)*t.Size():], m.at(row, col)
		unread := content == routine.SelfAdjoint && row != col && (row < col) != (call.Uplo == routine.Upper) || content == routine.Reflectors && row <= col
		if t.Put(element, x); unread {
			copy(element, poison(t, i, t.Size()))
		} else if row == col && t.IsComplex() && (content == routine.SelfAdjoint || content == routine.Definite) {
			copy(element[t.Size()/2:], poison(t, i, t.Size()/2))
		}
	})
}

// inParallel visits each element of a shape. A large one's columns are shared out.
func inParallel(shape *kernel.Shape, visit func(row, col int)) {
	const elementsForEach = 1 << 20
	var group sync.WaitGroup
	width := max(elementsForEach/max(shape.Rows, 1), 1)
	for first := 0; first < shape.Cols; first += width {
		group.Go(func() {
			for col := first; col < min(first+width, shape.Cols); col++ {
				for row, end := shape.Column(col); row < end; row++ {
					visit(row, col)
				}
			}
		})
	}
	group.Wait()
}

// testMatrix has elements that are exact products of powers of two, or single sums, and so the same on every CPU.
type testMatrix struct {
	content    routine.Content
	kind       Kind
	key        uint64
	format     format
	rows, cols int
	isA        bool
}

func (m testMatrix) at(i, j int) complex128 {
	random := mix(m.key + uint64(i+j*m.rows))
	x := complex(uniform(random), uniform(mix(random)))
	// Off a dominant diagonal, the elements have a norm below 1.
	small := math.Ldexp(1, -(math.Ilogb(float64(max(m.rows, m.cols)))+2)/2)
	switch m.content {
	case routine.Pivots:
		return complex(float64(i+1+int(random%uint64(m.rows-i))), 0)
	case routine.Weights:
		return complex(1.25+real(x)/2, imag(x)/4) * complex(float64(min(random%8, 1)), 0)
	case routine.Reflectors:
		return scaled(x, small)
	case routine.Dominant, routine.Factors, routine.Factor, routine.Definite:
		if x = scaled(x, small); i == j {
			x = complex(1.5+real(x), 0)
		}
	case routine.Anything, routine.SelfAdjoint:
	}
	// Those kinds would make a triangle's condition grow exponentially, and these take a Cholesky factor's square out of range.
	wholeNumbers, nearAnEnd := slices.Contains([]Kind{RandInt, Ties, Constant}, m.kind), slices.Contains([]Kind{Subnormal, Underflow, NearOverflow}, m.kind)
	switch {
	case m.content == routine.Dominant && wholeNumbers, m.content == routine.Factors && (wholeNumbers || i > j), m.content == routine.Factor && (wholeNumbers || nearAnEnd):
		return x
	case m.content == routine.SelfAdjoint && m.kind == TrigFloat: // with only two eigenvalues
		return complex(math.Sin(math.Pi*float64((i+1)*(j+1))/float64(m.rows+1)), 0)
	}
	return m.ofKind(i, j, x)
}

func scaled(x complex128, by float64) complex128 { return complex(real(x)*by, imag(x)*by) }

func (m testMatrix) ofKind(i, j int, x complex128) complex128 {
	f, odd := m.format, int(m.key%uint64(min(m.rows, m.cols)))
	if !m.isA {
		odd = 0
	}
	power := func(exponent int) complex128 { return scaled(x, math.Ldexp(1, exponent)) }
	switch m.kind {
	case WideRange: // graded, with a condition near 1/ε
		return power(-f.fraction*i/(2*m.rows) - f.fraction*j/(2*m.cols))
	case Constant: // near a rank of 1
		return 1 + power(-f.fraction/2)
	case Subnormal:
		return power(f.lowest + f.fraction/2)
	case Underflow:
		return power(f.lowest + f.fraction)
	case NearOverflow:
		return power(f.highest - f.fraction)
	case RandInt, Ties: // small ones are often singular, or have equal eigenvalues
		return complex(math.Round(2*real(x)), math.Round(2*imag(x)))
	case Zeros:
		if i == odd || j == odd {
			return 0
		}
	case Special:
		if i == odd && j == odd {
			return complex([...]float64{math.NaN(), math.Inf(1)}[m.key>>32&1], 0)
		}
	case AllNaN:
		return complex(math.NaN(), 0)
	default:
	}
	return x
}

// tiledSolver repeats a few whole problems, unless they lie among one another.
func (d *Data) tiledSolver(i int, members Members) *image {
	const few = 7
	t, call := d.shape.Operands[i].Type, d.batchCall(0)
	size, count := call.Layout(i).Length*t.Size(), min(d.Case.Batch, few)
	step := d.shape.Layout(i).Steps[2] * t.Size()
	pitch := cmp.Or(members.pitch, max(step, -step), size)
	length := count * pitch
	if pitch < size {
		count, length = d.Case.Batch, members.Size
	}
	members.Slot = i
	m := &image{Members: members, bytes: poison(t, i, max(length, t.Size()))}
	for b := 0; b < count && d.shape.Access(i)&routine.Read != 0; b++ {
		fillSolver(call, i, d.Case.Data, d.Case.Seed+b, m.bytes[b*pitch:])
	}
	if turn := len(m.bytes) - members.first%len(m.bytes); members.first > 0 {
		m.bytes = slices.Concat(m.bytes[turn:], m.bytes[:turn])
	}
	return m
}

// verifySolverSamples judges the whole of a few batches.
func (b *Bound) verifySolverSamples() (worst Deviation, err error) {
	d := b.data
	for _, batch := range d.Case.sampledBatches() {
		j := &judge{Call: *d.batchCall(batch), loose: b.library.Loose(), arithmetic: d.arithmetic}
		for i := range j.Routine.Operands {
			pattern, at, size := d.images[i].bytes, d.startOf(i, batch), j.Layout(i).Length*j.Operands[i].Type.Size()
			first := at.Offset % len(pattern)
			j.before[i], j.after[i] = bytes.Repeat(pattern, (first+size)/len(pattern)+min((first+size)%len(pattern), 1))[first:], make([]byte, size)
			if host := b.host[i]; host != nil {
				copy(j.after[i], host[at.Offset:])
			} else if size > 0 {
				err = cmp.Or(err, b.library.Read(at, j.after[i]))
			}
		}
		if err != nil {
			return worst, err
		}
		verdict := j.verdict
		if elementOf := largeFactors[j.Routine]; elementOf != nil && j.N > largestJudgedWhole && j.Stored(0).Rows == j.N {
			verdict = func() (Deviation, error) { return j.judgeElements(elementOf) }
		}
		deviation, err := verdict()
		if worst = worst.Max(deviation); err != nil {
			return worst, fmt.Errorf("batch %d: %w", batch, err)
		}
	}
	return worst, nil
}
