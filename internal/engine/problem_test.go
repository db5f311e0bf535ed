package engine_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// word is the size of every element of a float32 call.
const word = 4

// foldedLength is a length whose sum takes a second dispatch, and so a workspace.
const foldedLength = 1<<16 + 1

// singleRoutines leaves out the Hermitian ones, which have no float32 and are described as their symmetric twins are.
var singleRoutines = slices.DeleteFunc(slices.Clone(routine.All), func(r *routine.Routine) bool {
	return packedCall(r, routine.Plain, 1, 1, 1).Type() != dtype.F32
})

func forEachRoutine(t *testing.T, test func(*testing.T, *routine.Routine)) {
	t.Helper()
	forEach(t, singleRoutines, test)
}

func forEach(t *testing.T, routines []*routine.Routine, test func(*testing.T, *routine.Routine)) {
	t.Helper()
	for _, r := range routines {
		t.Run(r.Signatures[0].NewCall(routine.Plain).Function(), func(t *testing.T) { test(t, r) })
	}
}

func forEachForm(t *testing.T, test func(*testing.T, *routine.Routine, routine.Form)) {
	t.Helper()
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		for _, form := range routine.Forms {
			t.Run(form.String(), func(t *testing.T) { test(t, r, form) })
		}
	})
}

// packedCall is a float32 call, or where the routine has none a complex64 one, on packed operands, which are still null.
func packedCall(r *routine.Routine, form routine.Form, m, n, batch int) *routine.Call {
	single := slices.IndexFunc(r.Signatures, func(s *routine.Signature) bool { return s.Operands[0].Real() == dtype.F32 })
	return packedCallOf(r.Signatures[single], form, m, n, batch)
}

func packedCallOf(s *routine.Signature, form routine.Form, m, n, batch int) *routine.Call {
	c := harness.NewCase(s, routine.StridedBatched, harness.Sizes(m, n, batch))
	call := c.Shape()
	call.Form, call.M, call.N = form, m, n
	if s.Routine.Has(routine.Formula) {
		call.Formula = 1 // which has every operand
	}
	if s.Routine == routine.Orgqr {
		call.N = min(m, n)
	}
	if s.Exec != dtype.I32 {
		call.Scalars[0].Value, call.Scalars[1].Value = 0.75, -0.5
	}
	return call
}

// noise is count numbers from 0.5 to 1.5, so that every routine has a finite answer which shows its order of operations.
func noise(of dtype.Type, count, seed int) []byte {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	data := make([]byte, count*of.Size())
	for i := range count {
		of.Put(data[i*of.Size():], complex(0.5+random.Float64(), 0))
	}
	return data
}

// problem is a call whose operands are each exactly as long as they must be.
type problem struct {
	*routine.Call
	// buffers holds each operand's allocation, or those of its members.
	buffers [][]device.Span
}

// newProblem gives c memory. Equal calls get equal data.
func newProblem(t testing.TB, h *engine.Handle, c *routine.Call) *problem {
	t.Helper()
	p := &problem{Call: new(*c), buffers: make([][]device.Span, len(c.Routine.Operands))}
	for i := range p.buffers {
		count := 1
		if c.IsTable(i) {
			count = c.Batch
		}
		for member := range count {
			p.buffers[i] = append(p.buffers[i], uploadBytes(t, h, noise(c.Operands[i].Type, c.Layout(i).Length, 5*member+i)))
		}
		p.attach(t, h, i)
	}
	return p
}

func smallProblem(t testing.TB, h *engine.Handle, r *routine.Routine, form routine.Form) *problem {
	t.Helper()
	return newProblem(t, h, packedCall(r, form, 5, 7, 3))
}

// attach points operand i at its buffers.
func (p *problem) attach(t testing.TB, h *engine.Handle, i int) {
	t.Helper()
	if p.IsTable(i) {
		p.Operands[i].Table = tableOf(t, h, p.buffers[i]...)
	} else {
		p.Operands[i].Span = p.buffers[i][0]
	}
}

// scalarsToDevice returns the scalars' new memory.
func (p *problem) scalarsToDevice(t testing.TB, h *engine.Handle) (spans []device.Span) {
	t.Helper()
	for i := range p.Routine.Scalars {
		s := &p.Scalars[i]
		s.OnDevice, s.Span = true, uploadBytes(t, h, bytesOf(s.Type, real(s.Value)))
		spans = append(spans, s.Span)
	}
	return spans
}

func (p *problem) run(h *engine.Handle) error { return h.Run(new(*p.Call)) }

// contents is all that an operand holds, for each operand.
func (p *problem) contents(t testing.TB) [][]byte {
	t.Helper()
	all := make([][]byte, len(p.buffers))
	for i, spans := range p.buffers {
		for _, s := range spans {
			all[i] = append(all[i], downloadBytes(t, s)...)
		}
	}
	return all
}

// undisturbed is what c leaves after that many runs on the shared handle. The check holds such runs to the oracle.
func undisturbed(t testing.TB, c *routine.Call, runs int) [][]byte {
	t.Helper()
	p := newProblem(t, shared(t), c)
	before := p.contents(t)
	for range runs {
		require.NoError(t, p.run(shared(t)))
	}
	after := p.contents(t)
	require.False(t, slices.EqualFunc(before, after, bytes.Equal), "the runs must change something, which two swaps do not")
	return after
}

// requireSameBytes names the first difference, where testify would print megabytes.
func requireSameBytes(t testing.TB, want, got [][]byte) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		require.Equal(t, len(want[i]), len(got[i]), "length of array %d", i)
		for at := range want[i] {
			if want[i][at] != got[i][at] {
				require.Failf(t, "bytes differ", "array %d, byte %d: want %#x, got %#x", i, at, want[i][at], got[i][at])
			}
		}
	}
}

// checkOnly puts c through every check, and runs nothing.
func checkOnly(h *engine.Handle, c *routine.Call) (verdict error) {
	_, _ = h.Record(func(h *engine.Handle) error {
		verdict = h.Run(new(*c))
		return errors.ErrUnsupported // so that nothing is encoded
	})
	return verdict
}

// vectorCall is a plain float32 call of a routine on whole vectors, as long as the first.
func vectorCall(r *routine.Routine, alpha float64, operands ...device.Span) *routine.Call {
	c := packedCall(r, routine.Plain, 1, operands[0].Size()/word, 1)
	c.Scalars[0].Value = complex(alpha, 0)
	for i, s := range operands {
		c.Operands[i].Span = s
	}
	return c
}

// hostSum is asum with a host result.
func hostSum(h *engine.Handle, x device.Span) (float64, error) {
	c := vectorCall(routine.Asum, 0, x)
	c.Operands[1].Host = make([]byte, word)
	err := h.Run(c)
	return floatsOf(c.Operands[1].Host)[0], err
}

func requireSum(t testing.TB, h *engine.Handle, x device.Span, want float64) {
	t.Helper()
	got, err := hostSum(h, x)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func repeated(value float64, count int) []float64 { return slices.Repeat([]float64{value}, count) }

func recordingOf(t testing.TB, h *engine.Handle, calls func(*engine.Handle) error) *engine.Recording {
	t.Helper()
	r, err := h.Record(calls)
	require.NoError(t, err)
	t.Cleanup(func() { _ = r.Free() }) // the test may have freed it
	return r
}
