package kernel_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// reduction is a routine that folds each of several vectors x, some with a y that all share.
type reduction struct {
	routine *routine.Routine
	types   *routine.Signature
	trans   int
	// binades is how widely the sizes of its data vary.
	binades int
}

func reductions() (all []reduction) {
	add := func(r *routine.Routine, list []routine.Signature, trans int) {
		for i := range list {
			all = append(all, reduction{r, &list[i], trans, 6})
		}
	}
	add(routine.Dot, routine.Dot.Ex, 0)
	add(routine.Nrm2, routine.Nrm2.Ex, 0)
	add(routine.Asum, routine.Asum.Typed, 0)
	// gemv is slow to compile, and a plan depends on an element's size alone.
	oneOfEachSize := slices.DeleteFunc(slices.Clone(routine.Gemv.Typed), func(s routine.Signature) bool {
		return !slices.Contains([]string{"hssgemv", "sgemv", "dgemv", "zgemv"}, s.Name)
	})
	add(routine.Gemv, oneOfEachSize, routine.NoTrans)
	add(routine.Gemv, oneOfEachSize, routine.Trans)
	return all
}

func (r reduction) element() dtype.Type { return r.types.Operands[0] }
func (r reduction) result() dtype.Type  { return r.types.Operands[len(r.routine.Operands)-1] }

func (r reduction) String() string {
	trans := map[int]string{routine.NoTrans: "_n", routine.Trans: "_t"}[r.trans]
	return fmt.Sprintf("%s%s/%s-%s", r.routine.Name, trans, r.element(), r.result())
}

func (r reduction) perPacket() int {
	if r.trans == routine.NoTrans {
		return 1
	}
	return 16 / r.element().Size()
}

func (r reduction) order(n int) order {
	switch packets := ceilDiv(n, r.perPacket()); r.trans {
	case routine.NoTrans:
		return rowOrder(n)
	case routine.Trans:
		return columnOrder(packets)
	default:
		return vectorOrder(packets, len(r.routine.Operands)-1)
	}
}

// modelled is the model's result, as it is stored.
func (r reduction) modelled(o order, x, y []complex128) complex128 {
	if r.result().Real() == dtype.F64 {
		return modelled[float64](r, o, x, y)
	}
	return r.result().Round(modelled[float32](r, o, x, y))
}

func modelled[F float](r reduction, o order, x, y []complex128) complex128 {
	var first, second []F
	for i := range x {
		a, b, c, d := F(real(x[i])), F(imag(x[i])), F(real(y[i])), F(imag(y[i]))
		switch {
		case r.routine == routine.Asum:
			first = append(first, max(a, -a)+max(b, -b))
		case r.routine != routine.Nrm2:
			first, second = append(first, mul(a, c)-mul(b, d)), append(second, mul(a, d)+mul(b, c))
		case r.element().IsComplex():
			first = append(first, a, b)
		default:
			first = append(first, a)
		}
	}
	if r.routine == routine.Nrm2 {
		return complex(float64(norm(o, first, len(first)/len(x)*r.perPacket())), 0)
	}
	if second == nil {
		return complex(float64(sum(o, first, r.perPacket())), 0)
	}
	return complex(float64(sum(o, first, r.perPacket())), float64(sum(o, second, r.perPacket())))
}

// data makes the terms of a dot cancel, so that its result is nothing but the rounding errors of its order.
// Every other vector of nrm2 is so large or so small that it has to be scaled.
func (r reduction) data(n, count int) (xs [][]complex128, y []complex128) {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	partners := random.Perm(n)
	vector := func(exponent int, partnerSign complex128) []complex128 {
		v := make([]complex128, n)
		for k, i := range partners {
			size := complex(math.Ldexp(1, exponent+random.IntN(r.binades)), 0)
			v[i] = r.element().Round(complex(random.Float64()-0.5, random.Float64()-0.5) * size)
			if k%2 == 1 {
				v[i] = partnerSign * v[partners[k-1]]
			}
		}
		return v
	}
	for b := range count {
		exponent := 0
		if r.routine == routine.Nrm2 && r.element() != dtype.F16 {
			exponents := map[bool][]int{false: {0, 41, -70, 100, -132}, true: {0, 489, -540, 990, -1030}}[r.result() == dtype.F64]
			exponent = exponents[b%len(exponents)]
		}
		xs = append(xs, vector(exponent, -1))
	}
	return xs, vector(0, 1)
}

// layout puts element i of vector b at offset + i·inc + b·stride.
type layout struct {
	offset, inc, stride int
	table               bool
	resultOffset        int
}

func (r reduction) layouts(n, count int) []layout {
	aligned := func(length int) int { return ceilDiv(length, 8) * 8 }
	switch r.trans {
	case routine.NoTrans:
		return []layout{{0, aligned(count), 1, false, 0}, {1, count + 1, 1, false, 0}, {0, aligned(count), 1, true, 0}, {0, aligned(count), 1, true, 1}, {0, aligned(count), 1, false, 1}}
	case routine.Trans:
		return []layout{{0, 1, aligned(n), false, 0}, {1, 1, n + 1, false, 0}, {0, 1, aligned(n), true, 0}}
	default:
		return []layout{{0, 1, aligned(n), false, 0}, {1, 1, n + 1, false, 0}, {0, 1, aligned(n), true, 0}, {0, 2, 2 * n, false, 0}, {0, count, 1, false, 0}}
	}
}

// run reduces the vectors on the device, as a batch or as the rows or columns of one matrix.
func (r reduction) run(t *testing.T, h *engine.Handle, l layout, xs [][]complex128, y []complex128) []complex128 {
	var spans []device.Span
	upload := func(of dtype.Type, l layout, vectors ...[]complex128) device.Span {
		memory := make([]byte, (l.offset+len(vectors[0])*l.inc+len(vectors)*l.stride)*of.Size())
		for b, v := range vectors {
			for i, value := range v {
				of.Put(memory[(l.offset+i*l.inc+b*l.stride)*of.Size():], value)
			}
		}
		span, err := h.Upload(memory)
		require.NoError(t, err)
		spans = append(spans, span)
		return span.Slice(l.offset, len(memory)/of.Size(), of.Size())
	}
	results, size := make([]complex128, len(xs)), r.result().Size()
	out := upload(r.result(), layout{offset: l.resultOffset, inc: 1}, results)

	c := r.types.NewCall(map[bool]routine.Form{false: routine.StridedBatched, true: routine.Batched}[l.table])
	c.N, c.Batch, c.TransA, c.Scalars[0].Value = len(y), len(xs), r.trans, 1
	c.Operands[0].Span, c.Operands[0].Inc, c.Operands[0].Stride = upload(r.element(), l, xs...), l.inc, l.stride
	c.Operands[1].Span, c.Operands[1].Inc = upload(r.element(), layout{inc: 1}, y), 1
	last := &c.Operands[len(r.routine.Operands)-1]
	last.Span, last.Inc = out, 1
	switch r.trans {
	case routine.NoTrans:
		c.M, c.Batch = len(xs), 1
	case routine.Trans:
		c.M, c.N, c.Batch, c.Operands[0].Inc = len(y), len(xs), 1, l.stride
	}
	for i := range r.routine.Operands {
		if o := &c.Operands[i]; c.IsTable(i) {
			var err error
			o.Table, err = h.NewTable(c.Batch, func(b int) device.Span {
				return o.Span.Slice(b*o.Stride*o.Type.Size(), o.Span.Size(), 1)
			})
			require.NoError(t, err)
			defer func() { assert.NoError(t, o.Table.Free()) }()
		}
	}
	require.NoError(t, h.Run(c))

	stored := make([]byte, out.Size())
	require.NoError(t, out.Read(t.Context(), stored, size))
	for b := range results {
		results[b] = r.result().Get(stored[b*size:])
	}
	for _, span := range spans {
		require.NoError(t, span.Free())
	}
	return results
}

func open(t *testing.T, device device.Private) *engine.Handle {
	h, err := engine.New(engine.Config{Private: &device})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, h.Close()) })
	return h
}

func (r reduction) requireModelled(t *testing.T, n, count int, layouts []layout, h *engine.Handle) {
	if needs64 := r.result().Real() == dtype.F64; needs64 && !h.Device().Float64 || r.element().Is16Bit() && !h.Device().Storage16 {
		t.Skip("the device lacks this type")
	}
	xs, y := r.data(n, count)
	want := make([]complex128, count)
	for b, x := range xs {
		want[b] = r.modelled(r.order(n), x, y)
	}
	for _, l := range layouts {
		require.Equal(t, want, r.run(t, h, l, xs, y), "n = %d, %+v", n, l)
	}
}

// packetCounts are on both sides of each change of order, and of the step to a second dispatch.
var packetCounts = []int{1, 4, 5, 8, 9, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025, 2047, 2048, 4095, 4096, 8191, 8192, 20_000}

func vectorsOf(packets int) int { return min(max(4096/packets, 5), 72) }

func TestEveryPlanFollowsTheModel(t *testing.T) {
	t.Parallel()
	h := open(t, device.Private{})
	for _, r := range reductions() {
		if testing.Short() && r.element() != dtype.F32 {
			continue
		}
		t.Run(r.String(), func(t *testing.T) {
			for i, packets := range packetCounts {
				n, count := packets*r.perPacket(), vectorsOf(packets)
				if i%2 == 0 {
					n -= r.perPacket() - 1
				}
				r.requireModelled(t, n, count, r.layouts(n, count), h)
			}
		})
	}
}

func TestSplitPlansFollowTheModel(t *testing.T) {
	t.Parallel()
	h := open(t, device.Private{MaxSubmission: 1 << 20})
	for _, r := range reductions() {
		if r.element() != dtype.C128 {
			continue
		}
		t.Run(r.String(), func(t *testing.T) {
			r.requireModelled(t, 300, 1000, r.layouts(300, 1000), h)
			r.requireModelled(t, 100_000, 2, r.layouts(100_000, 2), h)
		})
	}
}

// Interleaved vectors leave a workgroup few leaves of each, and so have many partial results.
func TestLongFoldsFollowTheModel(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("the vectors are long")
	}
	h := open(t, device.Private{MaxSubmission: 1 << 20})
	for _, r := range reductions() {
		if r.routine != routine.Nrm2 {
			// Compensation hides the shape of the tree, until the errors' own sums are inexact.
			r.binades = 100
		}
		for name, c := range map[string]struct {
			applies  bool
			n, count int
		}{
			"one fold of two tiles": {r.routine != routine.Gemv && r.element() == dtype.C128, 140_000, 17},
			"two folds":             {r.routine != routine.Gemv && r.element() == dtype.C128, 270_000, 17},
			"two folds of pairs":    {r.trans == routine.NoTrans && r.element() == dtype.F64, 140_000, 18},
		} {
			if c.applies {
				t.Run(r.String()+"/"+name, func(t *testing.T) { r.requireModelled(t, c.n, c.count, []layout{{inc: c.count, stride: 1}}, h) })
			}
		}
	}
}

func TestTheDataTellsOrdersApart(t *testing.T) {
	for _, r := range reductions() {
		if r.routine == routine.Dot && r.element() != r.result() || r.result().Is16Bit() {
			continue // f32 summed in f64 is too nearly exact, and 16 bits are too few
		}
		assert.True(t, slices.ContainsFunc(packetCounts, func(packets int) bool {
			n := packets * r.perPacket()
			xs, y := r.data(n, vectorsOf(packets))
			right := r.order(n)
			wrong := order{2 * right.lanes, right.tiles}
			return slices.ContainsFunc(xs, func(x []complex128) bool { return r.modelled(right, x, y) != r.modelled(wrong, x, y) })
		}), r.String())
	}
}
