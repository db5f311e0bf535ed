package engine_test

import (
	"bytes"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// Each operand, or member, has room elements, with as many on either side that no call may change.
const (
	room        = 48
	roomMembers = 4
)

// edges are the numbers near which arithmetic on sizes wraps, or a limit lies.
var edges = []int{
	0, room, 1 << 16, 1 << 19, 1 << 30, 1 << 31, 1 << 32, 1 << 37, 1 << 38, 1 << 54, 1 << 56, 1 << 60, 1 << 61, 1 << 62,
	math.MaxInt / 3, math.MaxUint64/3 + 1, math.MaxInt,
}

// integersOf lists the integer arguments of a call.
func integersOf(c *routine.Call) (integers []*int) {
	for _, p := range c.Params() {
		switch o := &c.Operands[p.Index]; {
		case p.Kind == routine.IntParam && p.Int.IsSize():
			integers = append(integers, p.Int.In(&c.Ints))
		case p.Kind == routine.IncParam:
			integers = append(integers, &o.Inc)
		case p.Kind == routine.StrideParam:
			integers = append(integers, &o.Stride)
		}
	}
	return integers
}

// fenced is memory for any routine's operands.
type fenced struct {
	h       *engine.Handle
	all     device.Span
	members [5][]device.Span
	tables  [5]*device.Table
}

const fencedLength = (2*5*roomMembers + 1) * room

func newFenced(t testing.TB) *fenced {
	f := &fenced{h: shared(t), all: uploadFloats(t, shared(t), repeated(1, fencedLength)...)}
	for i := range f.members {
		for member := range roomMembers {
			at := (2*(i*roomMembers+member) + 1) * room
			f.members[i] = append(f.members[i], f.all.Slice(at, at+room, word))
		}
		f.tables[i] = tableOf(t, f.h, f.members[i]...)
	}
	return f
}

// try requires that a call is accepted exactly if the oracle allows it, and then that it stays inside its operands.
func (f *fenced) try(t *testing.T, c *routine.Call) (accepted bool) {
	for i := range c.Routine.Operands {
		if c.IsTable(i) {
			c.Operands[i].Table = f.tables[i]
		} else {
			c.Operands[i].Span = f.members[i][0]
		}
	}
	err, allowed := checkOnly(f.h, c), oracleAllows(c)
	if allowed != (err == nil) {
		require.Failf(t, "the checks and the oracle differ", "allowed: %v; error: %v\n%s %+v", allowed, err, c.Function(), *c)
	}
	switch dims := c.Dims(); {
	case err != nil:
		require.Contains(t, []status.Status{status.InvalidSize, status.InvalidValue}, status.Of(err), err)
	case c.IsEmpty() || dims[0]*dims[1]*dims[2] <= 1<<16:
		f.runInside(t, c)
	default:
		// Too long to run, so it is only planned.
		recording, err := f.h.Record(func(h *engine.Handle) error { return h.Run(c) })
		require.NoError(t, err)
		require.NoError(t, recording.Free())
	}
	return allowed
}

func (f *fenced) runInside(t *testing.T, c *routine.Call) {
	before := noise(c.Operands[0].Type, fencedLength, 0)
	require.NoError(t, f.all.Write(t.Context(), before, 1))
	require.NoError(t, f.h.Run(c))
	after := downloadBytes(t, f.all)
	for at := 0; at < len(before); at += 2 * room * word {
		require.True(t, bytes.Equal(before[at:][:room*word], after[at:][:room*word]), "%s %+v wrote outside", c.Function(), *c)
	}
}

// oracleAllows restates the rules in integers that cannot wrap.
func oracleAllows(c *routine.Call) bool {
	dims := c.Dims()
	switch {
	case breaksSizeRules(c):
		return false
	case c.IsEmpty() || c.Routine == routine.TopK && c.K == 0:
		zeroesResults := slices.ContainsFunc(c.Routine.Operands, func(s routine.OperandSpec) bool { return s.Kind == routine.Result })
		return !zeroesResults || dims[2] <= room
	}
	// A product's operands count against the limit, and another routine's block.
	work := big.NewInt(1)
	for _, dim := range dims {
		if !c.Routine.Product {
			work.Mul(work, big.NewInt(int64(dim)))
		}
	}
	allowed := work.Cmp(big.NewInt(1<<38)) <= 0 && (c.Form != routine.Batched || dims[2] <= roomMembers)
	for i := range c.Routine.Operands {
		allowed = allowed && fitsRoom(c, i) && (!c.Routine.Product || new(c.Stored(i)).Count()*float64(dims[2]) <= 1<<38)
	}
	return allowed
}

// breaksSizeRules holds the cases that rocBLAS calls an invalid size.
func breaksSizeRules(c *routine.Call) (broken bool) {
	dims, level2 := c.Dims(), c.Routine.HasMatrix && c.Routine.HasKind(routine.Vector) && !c.Routine.Extension && c.Routine != routine.Dgmm
	broken = c.Routine == routine.Orgqr && (c.K > c.N || c.N > c.M) || c.Routine == routine.Ormqr && c.K > c.Routine.Operands[0].Rows.Of(&c.Ints)
	switch c.Routine {
	case routine.Map:
		return slices.Min(dims[:]) < 0
	case routine.TopK:
		return min(c.K, dims[2]) < 0 || c.K > min(c.N, 1024) || c.N >= 1<<31 || c.Operands[0].Inc == 0 || c.Operands[1].Inc == 0 || c.Operands[2].Inc == 0
	case routine.Gather:
		broken = c.K >= 1<<31
	}
	for i, spec := range c.Routine.Operands {
		inc, rows := c.Operands[i].Inc, spec.Rows.Of(&c.Ints)
		if below, above, banded := bandOf(c, i); banded {
			broken, rows = broken || inc <= below || inc-max(below, 0) <= above, 0
		}
		broken = broken || spec.Kind == routine.Matrix && inc < rows || level2 && spec.Kind != routine.Packed && c.Operands[i].Inc == 0
	}
	broken = broken || c.Routine.HasMatrix && min(slices.Min(dims[:]), c.K, c.KL, c.KU) < 0
	return broken || (c.Routine == routine.Dot || c.Routine == routine.Dotc) && dims[2] < 0
}

// bandOf gives the diagonals that the storage of operand i has room for, if it is banded.
func bandOf(c *routine.Call, i int) (below, above int, banded bool) {
	switch {
	case i > 0 || c.Routine.Trial.Set != "level2":
		return 0, 0, false
	case c.Uplo == routine.Upper:
		return 0, c.K, c.Routine.Has(routine.K)
	case c.Uplo == routine.Lower:
		return c.K, 0, c.Routine.Has(routine.K)
	default:
		return c.KL, c.KU, true
	}
}

// stepsOf gives an operand's sizes, and its steps within a member or the whole.
func stepsOf(c *routine.Call, i int) (dims, steps [3]int) {
	dims, steps = c.Layout(i).Dims, [3]int{1, 0, c.Operands[i].Stride}
	switch c.Routine.Operands[i].Kind {
	case routine.Vector:
		steps[0] = c.Operands[i].Inc
	case routine.Matrix:
		steps[1] = c.Operands[i].Inc
	case routine.Result:
		steps[2] = 1
	case routine.Values, routine.List, routine.Packed:
	}
	if c.IsTable(i) {
		dims[2] = 1
	}
	return dims, steps
}

// offsetsOf lists every element's place, counted from the lowest.
func offsetsOf(dims, steps [3]int) []int {
	offsets := []int{0}
	for d, dim := range dims {
		inner := offsets
		for k := 1; k < dim; k++ {
			for _, at := range inner {
				offsets = append(offsets, at+k*steps[d])
			}
		}
	}
	lowest := slices.Min(offsets)
	for i := range offsets {
		offsets[i] -= lowest
	}
	return offsets
}

func repeats(offsets []int) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(offsets)))) < len(offsets)
}

func fitsRoom(c *routine.Call, i int) bool {
	dims, steps := stepsOf(c, i)
	if dims[0] == 0 {
		return true // a factor of a product of no terms
	}
	last := new(big.Int)
	for d, dim := range dims {
		reach := new(big.Int).Mul(big.NewInt(int64(dim-1)), big.NewInt(int64(steps[d])))
		last.Add(last, reach.Abs(reach))
	}
	if below, above, banded := bandOf(c, i); banded {
		// The last column ends at its last element.
		rows := c.Routine.Operands[i].Rows.Of(&c.Ints)
		last.Sub(last, big.NewInt(int64(dims[0]-1))).Add(last, big.NewInt(int64(above))).Add(last, big.NewInt(int64(min(below, rows-dims[1]))))
	}
	if last.Cmp(big.NewInt(room)) >= 0 {
		return false
	}
	dims = lasting(c, dims)
	return c.Routine.Operands[i].Access&routine.Write == 0 || slices.Max(dims[:]) <= room && !repeats(offsetsOf(dims, steps))
}

// lasting leaves out of an output's sizes those along which it is only overwritten: by later elements, or by equal batches.
func lasting(c *routine.Call, dims [3]int) [3]int {
	sameBatches := c.Form == routine.StridedBatched
	for i, spec := range c.Routine.Operands {
		_, steps := stepsOf(c, i)
		sameBatches = sameBatches && steps[2] == 0 && c.Access(i) != routine.Read|routine.Write
		if spec.Access == routine.Write && spec.Kind == routine.Vector && steps[0] == 0 {
			dims[0] = 1
		}
	}
	if sameBatches {
		dims[2] = 1
	}
	return dims
}

func TestEachIntegerAtEachEdge(t *testing.T) {
	f := newFenced(t)
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		require.True(t, f.try(t, packedCall(r, form, 3, 4, 2)))
		for i := range integersOf(packedCall(r, form, 3, 4, 3)) {
			for _, edge := range edges {
				for _, value := range []int{edge, edge + 1, -edge, -edge - 1} {
					c := packedCall(r, form, 3, 4, 2)
					*integersOf(c)[i] = value
					f.try(t, c)
				}
			}
		}
	})
}

// decodeCall reads a routine, a form and switches, then two bytes for each integer: an edge, and a distance from it.
func decodeCall(input []byte) *routine.Call {
	next := func() (b int) {
		if len(input) > 0 {
			b, input = int(input[0]), input[1:]
		}
		return b
	}
	c := packedCall(singleRoutines[next()%len(singleRoutines)], routine.Forms[next()%len(routine.Forms)], 1, 1, 1)
	switches := next()
	c.Side, c.TransA, c.TransB = c.Side+switches%2, c.TransA+switches%2, c.TransB+switches/6%2
	if c.Routine.Has(routine.Uplo) {
		c.Uplo += switches / 12 % 2
	}
	for _, integer := range integersOf(c) {
		edge, distance := next(), next()
		*integer = []int{1, 1, 2, 3, 0, -1, 4, 7, -2, 12, -5, 16}[distance%12]
		if edge >= 192 {
			*integer += edges[edge/2%len(edges)] * (1 - edge%2*2)
		}
	}
	return c
}

func TestIntegersAtSeveralEdgesAtOnce(t *testing.T) {
	f, random := newFenced(t), rand.NewChaCha8([32]byte{})
	outcomes := map[bool]int{}
	for range scaled(1_000, 5_000, 500_000) {
		input := make([]byte, 32)
		_, _ = random.Read(input) // it cannot fail
		if c := decodeCall(input); !c.IsEmpty() {
			outcomes[f.try(t, c)]++
		}
	}
	assert.Greater(t, min(outcomes[true], outcomes[false]), 50)
}

func FuzzIntegerArguments(f *testing.F) {
	for r := range singleRoutines {
		f.Add(append([]byte{byte(r), byte(routine.StridedBatched)}, make([]byte, 29)...))
	}
	memory := newFenced(f)
	f.Fuzz(func(t *testing.T, input []byte) { memory.try(t, decodeCall(input)) })
}
