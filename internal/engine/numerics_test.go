package engine_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

func scanningHandle(t *testing.T, mode engine.Numerics) (*engine.Handle, *bytes.Buffer) {
	t.Helper()
	var reports bytes.Buffer
	return openHandle(t, engine.Config{Numerics: &mode, NumericsLog: &reports}), &reports
}

// scanLine takes the four flags as digits: NaN, zero, Inf, subnormal.
func scanLine(function, role, flags string) string {
	return fmt.Sprintf("Function name:\t%s :- %s :\t has_NaN %c has_zero %c has_Inf %c has_denorm %c\n",
		function, role, flags[0], flags[1], flags[2], flags[3])
}

func TestNumericsModes(t *testing.T) {
	const info, warn, fail, onlyNaNInf = engine.NumericsInfo, engine.NumericsWarn, engine.NumericsFail, engine.NumericsOnlyNaNInf
	for _, c := range []struct {
		mode    engine.Numerics
		value   float64
		flags   string
		failure string
	}{
		{0, math.NaN(), "", ""}, {onlyNaNInf, math.NaN(), "", ""},
		{info, 1, "0000", ""}, {info, 0, "0100", ""}, {info, math.NaN(), "1000", ""}, {info | warn, math.Inf(-1), "0010", ""},
		{warn, 0, "", ""}, {warn, 1e-40, "0001", ""}, {warn | onlyNaNInf, 1e-40, "", ""}, {warn | onlyNaNInf, math.Inf(1), "0010", ""},
		{fail, 0, "", ""}, {fail, math.NaN(), "", "a NaN"}, {fail, math.Inf(1), "", "an Inf"}, {fail, -1e-40, "", "a subnormal"},
		{fail | onlyNaNInf, 1e-40, "", ""}, {fail | warn, math.NaN(), "1000", "a NaN"},
	} {
		t.Run(fmt.Sprint(c.mode, "/", c.value), func(t *testing.T) {
			h, reports := scanningHandle(t, c.mode)
			_, err := hostSum(h, uploadFloats(t, h, 1, c.value, 2))
			if c.failure == "" {
				assert.NoError(t, err)
			} else {
				assert.EqualError(t, err, "blas: asum: input x has "+c.failure+" in batch 0: check numerics fail")
			}
			if c.flags == "" {
				assert.Empty(t, reports.String())
			} else {
				assert.Equal(t, scanLine("rocblas_sasum", "Input", c.flags), reports.String())
			}
		})
	}
}

func TestNumericsVariableAndOption(t *testing.T) {
	x := uploadFloats(t, shared(t), math.NaN())
	t.Setenv("ROCBLAS_CHECK_NUMERICS", "0x4")
	assert.ErrorIs(t, errorOf(hostSum(openHandle(t, engine.Config{}), x)), status.CheckNumericsFail)
	off, _ := scanningHandle(t, 0)
	assert.NoError(t, errorOf(hostSum(off, x)), "the option wins")
	assertFails(t, errorOf(engine.New(engine.Config{Numerics: new(engine.Numerics(16))})), status.InvalidValue, "numerics mode 16")
}

func TestInputsAreScannedBeforeAndOutputsAfter(t *testing.T) {
	h, reports := scanningHandle(t, engine.NumericsInfo|engine.NumericsFail)
	x, y := uploadFloats(t, h, 0, 3e38), uploadFloats(t, h, 1, 1)
	assertFails(t, h.Run(vectorCall(routine.Axpy, 2, x, y)), status.CheckNumericsFail, "output y has an Inf in batch 0")
	assert.Equal(t, scanLine("rocblas_saxpy", "Input", "0100")+scanLine("rocblas_saxpy", "Input", "0000")+
		scanLine("rocblas_saxpy", "Output", "0010"), reports.String())
	assert.Equal(t, []float64{1, math.Inf(1)}, downloadFloats(t, y), "the work was done")

	huge := uploadFloats(t, h, 3e38, 3e38)
	sum, err := hostSum(h, huge)
	require.NoError(t, err, "a reduction's result is not scanned")
	assert.True(t, math.IsInf(sum, 1))
}

// putElement overwrites one real number of operand i: the last of that batch.
func (p *problem) putElement(t *testing.T, i, batch int, value float64) {
	t.Helper()
	l, part := p.Layout(i), p.Operands[i].Type.Real()
	at, span := l.First+(l.Dims[0]-1)*l.Steps[0]+(l.Dims[1]-1)*l.Steps[1]+batch*l.Steps[2], p.buffers[i][0]
	if p.IsTable(i) {
		span = p.buffers[i][batch]
	}
	if p.Routine.Operands[i].Stored != 0 {
		shape := p.Stored(i)
		_, end := shape.Column(shape.UsedCols() - 1)
		at = shape.Offset(end-1, shape.UsedCols()-1) + batch*l.Steps[2]
	}
	end := (at + 1) * p.Operands[i].Type.Size()
	require.NoError(t, span.Slice(end-part.Size(), end, 1).Write(t.Context(), bytesOf(part, value), 1))
}

func TestAFailedInputScanNamesOperandAndBatchAndSkipsTheWork(t *testing.T) {
	h, _ := scanningHandle(t, engine.NumericsFail)
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		for i, spec := range r.Operands {
			if spec.Access&routine.Read == 0 || spec.Name == "param" || spec.Name == "indices" || r.Solver {
				continue
			}
			p := smallProblem(t, h, r, form)
			last := p.Dims()[2] - 1
			first := last / 2
			p.putElement(t, i, last, math.Inf(1))
			p.putElement(t, i, first, math.NaN())
			before := p.contents(t)
			assertFails(t, p.run(h), status.CheckNumericsFail, fmt.Sprintf("input %s has a NaN in batch %d:", spec.Name, first))
			requireSameBytes(t, before, p.contents(t))
		}
	})
}

func TestEveryTypeIsScannedByItsOwnLimits(t *testing.T) {
	smallestNormal := map[dtype.Type]float64{dtype.F16: 0x1p-14, dtype.BF16: 0x1p-126, dtype.F32: 0x1p-126, dtype.F64: 0x1p-1022}
	h, reports := scanningHandle(t, engine.NumericsInfo|engine.NumericsFail)
	for _, s := range routine.Dot.Typed {
		for _, form := range routine.Forms {
			t.Run(s.Name+"/"+form.String(), func(t *testing.T) {
				p := newProblem(t, h, packedCallOf(&s, form, 1, 1000, 3))
				skipIfUnsupported(t, checkOnly(h, p.Call))
				// The NaN in y ends each call after the scans.
				p.putElement(t, 1, 0, math.NaN())
				normal := smallestNormal[s.Operands[0].Real()]
				for value, flags := range map[float64]string{math.NaN(): "1000", math.Inf(-1): "0010", normal / 2: "0001", -normal: "0000"} {
					p.putElement(t, 0, p.Dims()[2]-1, value)
					reports.Reset()
					assert.ErrorIs(t, p.run(h), status.CheckNumericsFail)
					first, _, _ := strings.Cut(reports.String(), "\n")
					assert.Equal(t, scanLine(p.Name(), "Input", flags), first+"\n", "%v", value)
				}
			})
		}
	}
}

func skipIfUnsupported(t *testing.T, err error) {
	t.Helper()
	if harness.IsSkip(err) {
		t.Skip(err)
	}
	require.NoError(t, err)
}

// The harness leaves NaNs in all memory that a call must not read: gaps, padding, margins and operands that a scalar turns off.
func TestOnlyWhatTheCallTouchesIsScanned(t *testing.T) {
	h, _ := scanningHandle(t, engine.NumericsFail|engine.NumericsOnlyNaNInf)
	for _, r := range []*routine.Routine{routine.Nrm2, routine.Axpy, routine.Axpby, routine.Copy, routine.Dgmm, routine.Geam, routine.Gemv, routine.Ger, routine.Rotm, routine.Rotmg} {
		single := slices.IndexFunc(r.Typed, func(s routine.Signature) bool { return s.Operands[0] == dtype.F32 })
		spaced := harness.NewCase(&r.Typed[single], routine.StridedBatched, harness.Sizes(5, 7, 24))
		for i, spec := range r.Operands {
			if o := &spaced.Operands[i]; spec.Kind != routine.Result {
				o.Inc, o.Stride = o.Inc*2, -(o.Stride*2 + 3)
			}
		}
		cases := []harness.Case{spaced}
		for i := range r.Scalars {
			for _, place := range []harness.Place{harness.Host, harness.Device, harness.PerBatch} {
				c := spaced
				c.SetScalar(i, 0, place)
				cases = append(cases, c)
			}
		}
		for _, c := range cases {
			t.Run(c.String(), func(t *testing.T) { require.NoError(t, errorOf(harness.Run(h, c))) })
		}
	}
}

func TestAZeroAlphaLeavesTheOutputUnscanned(t *testing.T) {
	h, _ := scanningHandle(t, engine.NumericsFail)
	x, y := uploadFloats(t, h, math.NaN(), 1), uploadFloats(t, h, math.NaN(), 1)
	c := packedCall(routine.Axpy, routine.StridedBatched, 1, 1, 2)
	c.Operands[0].Span, c.Operands[1].Span = x, y
	c.Scalars[0] = routine.Scalar{Type: dtype.F32, OnDevice: true, PerBatch: true, Span: uploadFloats(t, h, 0, 2)}
	assert.NoError(t, h.Run(c))
	c.Scalars[0].Span = uploadFloats(t, h, 2, 0)
	assertFails(t, h.Run(c), status.CheckNumericsFail, "input x has a NaN in batch 0")
}

func TestHostValuesAreScanned(t *testing.T) {
	h, _ := scanningHandle(t, engine.NumericsFail)
	c := packedCall(routine.Rotg, routine.Batched, 1, 1, 2)
	for i, values := range [][]float64{{3, 3}, {4, math.Inf(1)}, {7, 7}, {7, 7}} {
		c.Operands[i].Host = bytesOf(dtype.F32, values...)
	}
	assertFails(t, h.Run(c), status.CheckNumericsFail, "input b has an Inf in batch 1")
	assert.Equal(t, []float64{7, 7}, floatsOf(c.Operands[2].Host))
}

func TestARecordingIsScannedWhenReplayed(t *testing.T) {
	h, reports := scanningHandle(t, engine.NumericsWarn|engine.NumericsFail)
	x := uploadFloats(t, h, math.NaN(), 1)
	recording := recordingOf(t, h, func(h *engine.Handle) error { return h.Run(vectorCall(routine.Scal, 2, x)) })
	assert.Empty(t, reports.String())
	assertFails(t, h.Replay(recording), status.CheckNumericsFail, "scal: call 1 of the recording: input x has a NaN")
	assert.Equal(t, 1.0, downloadFloats(t, x)[1])

	require.NoError(t, x.Write(t.Context(), bytesOf(dtype.F32, 3, 1), word))
	require.NoError(t, h.Replay(recording))
	assert.Equal(t, []float64{6, 2}, downloadFloats(t, x))
}

func TestALateBatchIsNamedWhenTheScanIsSplit(t *testing.T) {
	const batch = 70_000
	h := openHandle(t, engine.Config{Numerics: new(engine.NumericsFail), Private: &device.Private{MaxSubmission: 1 << 14}})
	p := newProblem(t, h, packedCall(routine.Scal, routine.StridedBatched, 1, 2, batch))
	p.putElement(t, 0, batch-2, math.NaN())
	assertFails(t, p.run(h), status.CheckNumericsFail, fmt.Sprint("in batch ", batch-2, ":"))
}
