package engine_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

const arenaLength = 256

var worksInPlace = []*routine.Routine{routine.Axpy, routine.Axpby, routine.Copy, routine.Swap, routine.DivOrZero, routine.Dgmm, routine.Geam, routine.GemmEx, routine.GeamEx, routine.Trmm}

// crowd is a call whose arguments all lie in one small arena.
type crowd struct {
	*routine.Call
	// starts holds where each operand begins, or each of its members.
	starts [][]int
	// alphaAt is negative for a host scalar.
	alphaAt int
}

func drawCrowd(random *rand.Rand, r *routine.Routine, form routine.Form) *crowd {
	c := &crowd{Call: packedCall(r, form, 1+random.IntN(3), 1+random.IntN(3), 1+random.IntN(3)), alphaAt: -1}
	c.Side, c.TransA = c.Side+random.IntN(2), c.TransA+random.IntN(2)
	c.TransB += random.IntN(2)
	spread := 8 << random.IntN(5)
	for i, spec := range r.Operands {
		o, starts := &c.Operands[i], []int{random.IntN(spread)}
		o.Inc, o.Stride = random.IntN(9)-4, random.IntN(41)-20
		for c.IsTable(i) && len(starts) < c.Batch {
			starts = append(starts, random.IntN(spread))
		}
		if like := random.IntN(3 * len(r.Operands)); like < i && c.IsTable(like) == c.IsTable(i) {
			// The same place, or the same but for one member or one step.
			o.Inc, o.Stride, starts = c.Operands[like].Inc, c.Operands[like].Stride, slices.Clone(c.starts[like])
			*[]*int{&starts[len(starts)-1], &o.Inc, &o.Stride, new(0), new(0)}[random.IntN(5)] += 1 + random.IntN(8)
		}
		if rows, _ := spec.Shape(&c.Ints); spec.Kind == routine.Matrix && o.Inc < rows {
			o.Inc = rows + random.IntN(3)
		}
		c.starts = append(c.starts, starts)
	}
	if len(r.Scalars) > 0 && random.IntN(2) == 0 {
		c.alphaAt = random.IntN(spread)
	}
	if c.IsEmpty() || breaksSizeRules(c.Call) {
		return drawCrowd(random, r, form)
	}
	return c
}

// elements lists an operand's places in the arena, in logical order.
func (c *crowd) elements(i int) (places []int) {
	for _, start := range c.starts[i] {
		dims, steps := stepsOf(c.Call, i)
		offsets := offsetsOf(dims, steps)
		if shape := c.Stored(i); c.Routine.Operands[i].Stored != 0 {
			offsets = nil
			for _, batch := range offsetsOf([3]int{1, 1, dims[2]}, steps) {
				for j := range shape.Cols {
					for row, end := shape.Column(j); row < end; row++ {
						offsets = append(offsets, batch+shape.Offset(row, j))
					}
				}
			}
		}
		for _, offset := range offsets {
			places = append(places, start+offset)
		}
	}
	return places
}

// judge finds by brute force whether the call races, and whether the rules promise to take it.
func (c *crowd) judge() (races, promised bool) {
	promised = true
	var outputs []int
	oneResult := !c.Routine.Product && !c.Routine.Solver && !c.Routine.Selects
	for i, spec := range c.Routine.Operands {
		if spec.Access&routine.Write != 0 {
			outputs, oneResult = append(outputs, i), oneResult && len(c.elements(i)) == 1
		}
	}
	for _, i := range outputs {
		written := c.elements(i)
		dims, _ := stepsOf(c.Call, i)
		stay := lasting(c.Call, dims)
		distinct := len(slices.Compact(slices.Sorted(slices.Values(written))))
		if c.Routine.Operands[i].Stored != 0 {
			// Only whole arrays are promised to be told apart from each other.
			stay[0], stay[1] = len(written)/dims[2]/len(c.starts[i]), 1
			promised = promised && c.Dims()[2] == 1
		}
		races = races || distinct < stay[0]*stay[1]*stay[2]*len(c.starts[i]) || !oneResult && slices.Contains(written, c.alphaAt)
		for j, spec := range c.Routine.Operands {
			readOnly, other := spec.Access == routine.Read, c.elements(j)
			if j == i || oneResult && readOnly {
				continue
			}
			// A thread may overwrite what it alone has read.
			pairs := (readOnly || c.Routine == routine.Swap) && (c.Routine.Trial.Summed == nil || slices.Contains(c.Routine.Operands[i].Over, spec.Name)) && (!spec.IsTransposed(&c.Ints) || min(c.M, c.N) == 1) &&
				(c.Layout(i).Dims == c.Layout(j).Dims || spec.IsTransposed(&c.Ints)) && !repeats(written)
			for k, place := range other {
				if slices.Contains(written, place) {
					races = races || !pairs || written[k] != place
					promised = promised && slices.Equal(written, other) && slices.Contains(worksInPlace, c.Routine) && spec.Kind == c.Routine.Operands[i].Kind && pairs && !spec.IsTransposed(&c.Ints)
				}
			}
		}
	}
	return races, promised && !races
}

// in places each operand in the arena that arenaOf gives it, and alpha in that of the first.
func (c *crowd) in(t *testing.T, arenaOf func(operand int) device.Span) *routine.Call {
	call := *c.Call
	for i, starts := range c.starts {
		var members []device.Span
		for _, start := range starts {
			members = append(members, arenaOf(i).Slice(start, arenaLength, word))
		}
		if c.IsTable(i) {
			call.Operands[i].Table = tableOf(t, shared(t), members...)
		} else {
			call.Operands[i].Span = members[0]
		}
	}
	if c.alphaAt >= 0 {
		call.Scalars[0].OnDevice, call.Scalars[0].Span = true, arenaOf(0).Slice(c.alphaAt, c.alphaAt+1, word)
	}
	return &call
}

// apart is what the arena must hold after the call: it runs with a copy of the arena for each operand.
func (c *crowd) apart(t *testing.T, initial []byte) []byte {
	copies := uploadBytes(t, shared(t), slices.Repeat(initial, len(c.starts)))
	require.NoError(t, shared(t).Run(c.in(t, func(i int) device.Span { return copies.Slice(i, i+1, len(initial)) })))
	want, results := slices.Clone(initial), downloadBytes(t, copies)
	for i, spec := range c.Routine.Operands {
		for _, place := range c.elements(i) {
			if spec.Access&routine.Write != 0 {
				copy(want[place*word:][:word], results[i*len(initial)+place*word:])
			}
		}
	}
	return want
}

func TestOverlapRulesAgainstBruteForce(t *testing.T) {
	h, initial := shared(t), noise(dtype.F32, arenaLength, 0)
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		random, arena := rand.New(rand.NewPCG(3, uint64(form))), uploadBytes(t, h, initial)
		accepted := 0
		for range scaled(30, 100, 2_000) {
			c := drawCrowd(random, r, form)
			if (r == routine.Copy || r == routine.Swap) && slices.Equal(c.elements(0), c.elements(1)) && repeats(c.elements(0)) {
				continue // it changes nothing, in any order
			}
			races, promised := c.judge()
			about := fmt.Sprintf("at %v, alpha at %d: %+v", c.starts, c.alphaAt, *c.Call)
			if err := h.Run(c.in(t, func(int) device.Span { return arena })); err != nil {
				if !strings.Contains(err.Error(), "which needs ld") { // rocBLAS's own refusal comes first
					require.ErrorIs(t, err, status.ErrOverlap, about)
					require.False(t, promised, "%v, %s", err, about)
				}
				continue
			}
			accepted++
			require.False(t, races, about)
			require.Equal(t, c.apart(t, initial), downloadBytes(t, arena), about)
			require.NoError(t, arena.Write(t.Context(), initial, 1))
		}
		assert.Positive(t, accepted)
	})
}

func TestInPlaceWorks(t *testing.T) {
	h := shared(t)
	for _, r := range worksInPlace {
		for _, form := range routine.Forms {
			c, last := packedCall(r, form, 5, 7, 3), len(r.Operands)-1
			apart, inPlace, source := newProblem(t, h, c), newProblem(t, h, c), r.OperandNamed(r.Operands[last].Over[0])
			for member, s := range apart.buffers[last] {
				require.NoError(t, h.Copy(s, apart.buffers[source][member]))
			}
			inPlace.buffers[last] = inPlace.buffers[source]
			inPlace.attach(t, h, last)
			require.NoError(t, apart.run(h))
			require.NoError(t, inPlace.run(h), c.Function())
			requireSameBytes(t, apart.contents(t)[last:], inPlace.contents(t)[last:])
		}
	}
}

func TestRowsAndBlocksOfOneLargeMatrixAreProvedApart(t *testing.T) {
	const order, half = 2_000, 1_000
	h := shared(t)
	matrix := allocFloats(t, h, order*order)
	from := func(row, column int) device.Span { return matrix.Slice(row+column*order, order*order, word) }

	rows := packedCall(routine.Swap, routine.StridedBatched, 1, order, half)
	members := packedCall(routine.Swap, routine.Batched, 1, order, half)
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(order)
	for i := range 2 {
		rows.Operands[i] = routine.Operand{Type: dtype.F32, Span: from(i, 0), Inc: order, Stride: 2}
		var spans []device.Span
		for _, row := range shuffled[i*half:][:half] {
			spans = append(spans, from(row, 0))
		}
		members.Operands[i] = routine.Operand{Type: dtype.F32, Table: tableOf(t, h, spans...), Inc: order}
	}
	assert.NoError(t, checkOnly(h, rows), "even and odd rows")
	assert.NoError(t, checkOnly(h, members), "rows in any order")

	// The update of an LU factorization: a column and a row change the block between them.
	update := vectorCall(routine.Ger, 1, from(1, 0), from(0, 1), from(1, 1))
	update.M, update.N, update.Operands[1].Inc, update.Operands[2].Inc = order-1, order-1, order, order
	assert.NoError(t, checkOnly(h, update))
	update.Operands[1].Span = from(1, 1)
	assertFails(t, checkOnly(h, update), status.ErrOverlap, "A is written, and may share memory with y")
}

func TestAnotherBatchCountOrResultNeedsNoNewProof(t *testing.T) {
	const members, n = 3_000, 2
	h := shared(t)
	memory := allocFloats(t, h, 8*members)
	// Unevenly spaced vectors, in pairs that interleave, around a gap for results.
	start := func(i int) int { return i/2*5 + i%2 + i/(members/2)*2*members }
	table, err := h.NewTable(members, func(i int) device.Span { return memory.Slice(start(i), start(i)+2*n, word) })
	require.NoError(t, err)
	for _, r := range []*routine.Routine{routine.Scal, routine.Nrm2} {
		for step := range 10 {
			c := packedCall(r, routine.Batched, 1, n, members-step)
			c.Operands[0].Table, c.Operands[0].Inc = table, 2
			c.Operands[1].Span = memory.Slice(start(members/2-1)+2*n+step, 8*members, word)
			require.NoError(t, checkOnly(h, c))
			assert.Equal(t, 1, reflect.ValueOf(table).Elem().FieldByName("proofs").Len(), "questions that took a visit to every member")
		}
	}
	require.NoError(t, table.Free())
}

func TestOverlapOnTheHostOrWithTheWorkspaceIsRefused(t *testing.T) {
	h := shared(t)
	x := uploadFloats(t, h, repeated(1, 100_000)...)
	c := vectorCall(routine.Argmax, 0, x)
	c.Operands[1].Host = make([]byte, word)
	c.Operands[2].Host = c.Operands[1].Host
	assertFails(t, h.Run(c), status.ErrOverlap, "index", "value")
	assertFails(t, errorOf(hostSum(h.WithWorkspace(x), x)), status.ErrOverlap, "the workspace")
}
