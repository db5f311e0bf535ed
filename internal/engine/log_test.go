package engine_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

func logLines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// logsOf returns the lines that calls adds to each log, and the profile.
func logsOf(t *testing.T, calls func(*engine.Handle)) (trace, bench, profile []string) {
	t.Helper()
	var logs [3]bytes.Buffer
	h := openHandle(t, engine.Config{Trace: &logs[0], Bench: &logs[1], Profile: &logs[2]})
	logs[0].Reset()
	calls(h)
	trace, bench = logLines(logs[0].String()), logLines(logs[1].String())
	require.Empty(t, logs[2].String(), "the profile waits for Close")
	require.NoError(t, h.Close())
	return trace, bench, logLines(logs[2].String())
}

// pinnedCall has made-up addresses: it is logged, and then refused. The steps are each operand's increment and stride.
func pinnedCall(r *routine.Routine, s *routine.Signature, form routine.Form, steps ...int) *routine.Call {
	c := s.NewCall(form)
	c.M, c.N, c.Batch, c.Side, c.TransA = 4, 90, 3, routine.Left, routine.Trans
	c.Scalars[0].Value, c.Scalars[1].Value = 0.1+2i, -3-0.5i
	for i := range r.Operands {
		c.Operands[i].Span = device.InvalidSpan(uint64(0x7f00+0x1000*i), "made up")
	}
	for i := range len(steps) / 2 {
		c.Operands[i].Inc, c.Operands[i].Stride = steps[2*i], steps[2*i+1]
	}
	return c
}

func typedSignature(r *routine.Routine, name string) *routine.Signature {
	for i := range r.Typed {
		if r.Typed[i].Name == name {
			return &r.Typed[i]
		}
	}
	panic("no signature " + name)
}

func TestLogFormats(t *testing.T) {
	const strided = routine.StridedBatched
	typed := func(r *routine.Routine, name string, form routine.Form, steps ...int) *routine.Call {
		return pinnedCall(r, typedSignature(r, name), form, steps...)
	}
	dgmm := typed(routine.Dgmm, "sdgmm", strided, 6, 30, 1, 4, 7, 35)
	dgmm.N = 5
	wide := typed(routine.Iamax, "isamax", strided, 2, 180)
	wide.Operands[1].Type = dtype.I64

	for _, want := range []struct {
		call                        *routine.Call
		name, trace, bench, profile string
	}{{
		typed(routine.Nrm2, "snrm2", strided, 2, 180), "rocblas_snrm2_strided_batched", "90,0x7f00,2,180,3",
		"-f nrm2_strided_batched -r f32_r -n 90 --incx 2 --stride_x 180 --batch_count 3",
		"N: 90, incx: 2, stride_x: 180, batch_count: 3",
	}, {
		pinnedCall(routine.Nrm2, &routine.Nrm2.Ex[0], strided, 2, 180), "rocblas_nrm2_strided_batched_ex", "90,0x7f00,f16_r,2,180,f16_r,3,f32_r",
		"-f nrm2_strided_batched_ex -n 90 --incx 2 --stride_x 180 --batch_count 3 --a_type f16_r --b_type f16_r --compute_type f32_r",
		`N: 90, a_type: "f16_r", incx: 2, stride_x: 180, b_type: "f16_r", batch_count: 3, compute_type: "f32_r"`,
	}, {
		pinnedCall(routine.Nrm2, &routine.Nrm2.Ex[2], routine.Plain, 2, 180), "rocblas_nrm2_ex", "90,0x7f00,f32_r,2,f32_r,f32_r",
		"-f nrm2_ex -n 90 --incx 2 -r f32_r", `N: 90, a_type: "f32_r", incx: 2, b_type: "f32_r", compute_type: "f32_r"`,
	}, {
		typed(routine.Iamax, "isamax", routine.Batched, 2, 180), "rocblas_isamax_batched", "90,0x7f00,2,3",
		"-f iamax_batched -r f32_r -n 90 --incx 2 --batch_count 3", "N: 90, incx: 2, batch_count: 3",
	}, {
		wide, "rocblas_isamax_strided_batched_64", "90,0x7f00,2,180,3",
		"--api 1 -f iamax_strided_batched -r f32_r -n 90 --incx 2 --stride_x 180 --batch_count 3", "N: 90, incx: 2, stride_x: 180, batch_count: 3",
	}, {
		typed(routine.Iamin, "idamin", routine.Plain, 1<<32, 0), "rocblas_idamin_64", "90,0x7f00,4294967296",
		"--api 1 -f iamin -r f64_r -n 90 --incx 4294967296 --index_type i32_r", `N: 90, incx: 4294967296, index_type: "i32_r"`,
	}, {
		typed(routine.Dotc, "cdotc", strided, 2, 180, 1, 90), "rocblas_cdotc_strided_batched", "90,0x7f00,2,180,0x8f00,1,90,3",
		"-f dotc_strided_batched -r f32_c -n 90 --incx 2 --stride_x 180 --incy 1 --stride_y 90 --batch_count 3",
		"N: 90, incx: 2, stride_x: 180, incy: 1, stride_y: 90, batch_count: 3",
	}, {
		typed(routine.Dotc, "sdot", routine.Plain, -2, 0, 1, 0), "rocblas_sdot", "90,0x7f00,-2,0x8f00,1",
		"-f dot -r f32_r -n 90 --incx -2 --incy 1", "N: 90, incx: -2, incy: 1",
	}, {
		pinnedCall(routine.Dot, &routine.Dot.Ex[1], strided, 2, 180, 1, 90), "rocblas_dot_strided_batched_ex",
		"90,0x7f00,f16_r,2,180,0x8f00,f16_r,1,90,3,f16_r,f32_r",
		"-f dot_strided_batched_ex -n 90 --a_type f16_r --incx 2 --stride_x 180 --b_type f16_r --incy 1 --stride_y 90 --batch_count 3 --c_type f16_r --compute_type f32_r",
		`N: 90, a_type: "f16_r", incx: 2, stride_x: 180, b_type: "f16_r", incy: 1, stride_y: 90, batch_count: 3, c_type: "f16_r", compute_type: "f32_r"`,
	}, {
		dgmm, "rocblas_sdgmm_strided_batched", "L,4,5,0x7f00,6,30,0x8f00,1,4,0x9f00,7,35,3",
		"-f dgmm_strided_batched -r f32_r --side L -m 4 -n 5 --lda 6 --stride_a 30 --incx 1 --stride_x 4 --ldc 7 --stride_c 35 --batch_count 3",
		"side: 'L', M: 4, N: 5, lda: 6, stride_a: 30, incx: 1, stride_x: 4, ldc: 7, stride_c: 35, batch_count: 3",
	}, {
		typed(routine.Axpy, "caxpy", routine.Plain, 1, 0, 2, 0), "rocblas_caxpy", "90,(0.1,2),0x7f00,1,0x8f00,2",
		"-f axpy -r f32_c -n 90 --alpha 0.1 --alphai 2 --incx 1 --incy 2", "N: 90, incx: 1, incy: 2",
	}, {
		pinnedCall(routine.Axpy, &routine.Axpy.Ex[1], routine.Plain, 1, 0, 2, 0), "rocblas_axpy_ex", "90,0.1,f32_r,0x7f00,f16_r,1,0x8f00,f16_r,2,f32_r",
		"-f axpy_ex -n 90 --alpha 0.1 --a_type f32_r --b_type f16_r --incx 1 --c_type f16_r --incy 2 --compute_type f32_r",
		`N: 90, a_type: "f32_r", b_type: "f16_r", incx: 1, c_type: "f16_r", incy: 2, compute_type: "f32_r"`,
	}, {
		typed(routine.Scal, "zdscal", routine.Plain, 1, 0), "rocblas_zdscal", "90,0.1,0x7f00,1",
		"-f scal --a_type f64_c --b_type f64_r -n 90 --alpha 0.1 --incx 1", "N: 90, incx: 1",
	}, {
		pinnedCall(routine.Scal, &routine.Scal.Ex[1], routine.Plain, 1, 0), "rocblas_scal_ex", "90,0.1,f32_r,0x7f00,f16_r,1,f32_r",
		"-f scal_ex -n 90 --alpha 0.1 --incx 1 --a_type f32_r --b_type f16_r --compute_type f32_r",
		`N: 90, a_type: "f32_r", b_type: "f16_r", incx: 1, compute_type: "f32_r"`,
	}, {
		typed(routine.Rot, "crot", routine.Plain, 1, 0, 2, 0), "rocblas_crot", "90,0x7f00,1,0x8f00,2,0.1,(-3,-0.5)",
		"-f rot --a_type f32_c --b_type f32_r --c_type f32_c -n 90 --incx 1 --incy 2 --alpha 0.1 --beta -3 --betai -0.5", "N: 90, incx: 1, incy: 2",
	}, {
		pinnedCall(routine.Rot, &routine.Rot.Ex[4], routine.Plain, 1, 0, 2, 0), "rocblas_rot_ex", "90,0x7f00,f32_c,1,0x8f00,f32_c,2,0.1,-3,f32_r,f32_c",
		"-f rot_ex --a_type f32_c --b_type f32_c --c_type f32_r --compute_type f32_c -n 90 --incx 1 --incy 2 --alpha 0.1 --beta -3",
		`N: 90, a_type: "f32_c", incx: 1, b_type: "f32_c", incy: 2, c_type: "f32_r", compute_type: "f32_c"`,
	}, {
		typed(routine.Rotg, "zrotg", strided, 0, 1, 0, 2, 0, 3, 0, 4), "rocblas_zrotg_strided_batched", "0x7f00,1,0x8f00,2,0x9f00,3,0xaf00,4,3",
		"-f rotg_strided_batched --a_type f64_c --b_type f64_r --stride_a 1 --stride_b 2 --stride_c 3 --stride_d 4 --batch_count 3",
		"stride_a: 1, stride_b: 2, stride_c: 3, stride_d: 4, batch_count: 3",
	}, {
		typed(routine.Rotmg, "srotmg", strided, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5), "rocblas_srotmg_strided_batched", "0x7f00,1,0x8f00,2,0x9f00,3,0xaf00,4,0xbf00,5,3",
		"-f rotmg_strided_batched -r f32_r --batch_count 3 --stride_a 1 --stride_b 2 --stride_c 5 --stride_x 3 --stride_y 4",
		"stride_a: 1, stride_b: 2, stride_c: 5, stride_x: 3, stride_y: 4, batch_count: 3",
	}, {
		typed(routine.Gemv, "tssgemv", routine.Batched, 6, 0, 1, 0, 2, 0), "rocblas_tssgemv_batched", "T,4,90,0.1,0x7f00,6,0x8f00,1,-3,0x9f00,2,3",
		"-f gemv_batched --a_type bf16_r --c_type f32_r --compute_type f32_r --transposeA T -m 4 -n 90 --alpha 0.1 --lda 6 --incx 1 --beta -3 --incy 2 --batch_count 3",
		"transA: 'T', M: 4, N: 90, lda: 6, incx: 1, incy: 2, batch_count: 3",
	}, {
		typed(routine.Ger, "zgeru", routine.Plain, 1, 0, 2, 0, 6, 0), "rocblas_zgeru", "4,90,(0.1,2),0x7f00,1,0x8f00,2,0x9f00,6",
		"-f geru -r f64_c -m 4 -n 90 --alpha 0.1 --alphai 2 --incx 1 --incy 2 --lda 6", "M: 4, N: 90, incx: 1, incy: 2, lda: 6",
	}, {
		typed(routine.Axpby, "daxpby", routine.Plain, 1, 0, 2, 0), "vkblas_daxpby", "90,0.1,0x7f00,1,-3,0x8f00,2",
		"-f axpby -r f64_r -n 90 --alpha 0.1 --incx 1 --beta -3 --incy 2", "N: 90, incx: 1, incy: 2",
	}} {
		t.Run(want.name, func(t *testing.T) {
			trace, bench, profile := logsOf(t, func(h *engine.Handle) { assert.Error(t, h.Run(want.call)) })
			assert.Equal(t, []string{want.name + "," + want.trace + ",atomics_allowed"}, trace)
			assert.Equal(t, []string{"./rocblas-bench " + want.bench}, bench)
			assert.Equal(t, []string{`- { rocblas_function: "` + want.name + `", atomics_mode: atomics_allowed, ` + want.profile + ", call_count: 1 }"}, profile)
		})
	}
}

// emptyScal is logged, and needs no memory.
func emptyScal(n int, alpha float64) *routine.Call {
	c := packedCall(routine.Scal, routine.Plain, 0, -n, 1)
	c.Scalars[0].Value = complex(alpha, 0)
	return c
}

func TestLogAtomicsMode(t *testing.T) {
	t.Setenv("ROCBLAS_DEFAULT_ATOMICS_MODE", "0")
	trace, bench, profile := logsOf(t, func(h *engine.Handle) {
		require.NoError(t, h.Run(emptyScal(1, 2)))
		h.WithAtomics(true).Trace("rocblas_set_pointer_mode", 1)
		h.Trace("rocblas_set_stream", uintptr(0xab))
	})
	assert.Equal(t, []string{
		"rocblas_sscal,-1,2,0,1,atomics_not_allowed", "rocblas_set_pointer_mode,1,atomics_allowed", "rocblas_set_stream,0xab,atomics_not_allowed",
	}, trace)
	assert.Equal(t, []string{"./rocblas-bench -f scal --a_type f32_r --b_type f32_r -n -1 --alpha 2 --incx 1 --atomics_not_allowed"}, bench)
	assert.Equal(t, []string{`- { rocblas_function: "rocblas_sscal", atomics_mode: atomics_not_allowed, N: -1, incx: 1, call_count: 1 }`}, profile)
}

func TestLogDeviceScalars(t *testing.T) {
	values, freed := uploadFloats(t, shared(t), 0.1, 7), uploadFloats(t, shared(t), 1)
	require.NoError(t, freed.Free())
	foreign := uploadFloats(t, openHandle(t, engine.Config{Private: &device.Private{}}), 1)
	for name, c := range map[string]struct {
		scalar      routine.Scalar
		value, mode string
	}{
		"one":            {routine.Scalar{Span: values.Slice(1, 2, word)}, "7", "device"},
		"per batch":      {routine.Scalar{Span: values, PerBatch: true}, "0.1", "per_batch"},
		"empty":          {routine.Scalar{Span: values.Slice(2, 2, word)}, "nan", "device"},
		"null":           {routine.Scalar{}, "nan", "null"},
		"freed":          {routine.Scalar{Span: freed}, "nan", "null"},
		"other device":   {routine.Scalar{Span: foreign}, "nan", "null"},
		"a host pointer": {routine.Scalar{Span: device.InvalidSpan(0x1234, "made up")}, "nan", "null"},
	} {
		t.Run(name, func(t *testing.T) {
			call := emptyScal(1, 0)
			call.Scalars[0], call.Scalars[0].Type, call.Scalars[0].OnDevice = c.scalar, dtype.F32, true
			trace, bench, profile := logsOf(t, func(h *engine.Handle) { require.NoError(t, h.Run(call)) })
			assert.Equal(t, []string{"rocblas_sscal,-1," + c.value + ",0,1,atomics_allowed"}, trace)
			assert.Contains(t, bench[0], "--alpha "+c.value+" --incx 1 --alpha_mode "+c.mode)
			assert.Contains(t, profile[0], `incx: 1, alpha_mode: "`+c.mode+`", call_count`)
			assert.Zero(t, call.Scalars[0].Value, "the call is left as it was")
		})
	}
}

func TestLogSpecialScalars(t *testing.T) {
	trace, _, _ := logsOf(t, func(h *engine.Handle) {
		for _, alpha := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 1e-45, 1e6} {
			require.NoError(t, h.Run(emptyScal(1, alpha)))
		}
	})
	for i, want := range []string{"nan", "inf", "-inf", "-0", "1e-45", "1e+06"} {
		assert.Equal(t, want, strings.Split(trace[i], ",")[2])
	}
}

func TestProfileHasOneLineForEachArgumentSet(t *testing.T) {
	_, _, profile := logsOf(t, func(h *engine.Handle) {
		for i := range 100 {
			require.NoError(t, h.Run(emptyScal(1+i%4/3, float64(i))))
		}
	})
	require.Len(t, profile, 2, "scalars do not count")
	assert.Contains(t, profile[0], "N: -1, incx: 1, call_count: 75 }")
	assert.Contains(t, profile[1], "N: -2, incx: 1, call_count: 25 }")
}

func TestWriteProfileCountsEachCallOnce(t *testing.T) {
	var profile bytes.Buffer
	h := openHandle(t, engine.Config{Profile: &profile})
	require.NoError(t, h.Run(emptyScal(1, 2)))
	require.NoError(t, h.WriteProfile())
	assert.Equal(t, 1, strings.Count(profile.String(), "call_count: 1 }\n"))
	require.NoError(t, h.Run(emptyScal(1, 2)))
	require.NoError(t, h.Close())
	require.NoError(t, h.WriteProfile())
	assert.Len(t, logLines(profile.String()), 2)
	assert.Equal(t, 2, strings.Count(profile.String(), "call_count: 1 }\n"))
	assert.NoError(t, shared(t).WriteProfile(), "without logs there is nothing to do")
	assert.ErrorIs(t, (*engine.Handle)(nil).WriteProfile(), status.InvalidHandle)
}

func TestQueriesAreNotLoggedAndRecordingsAreWhenReplayed(t *testing.T) {
	p := smallProblem(t, shared(t), routine.Scal, routine.Plain)
	_, bench, profile := logsOf(t, func(h *engine.Handle) {
		require.NoError(t, errorOf(h.WorkspaceSize(p.run)))
		recordingOf(t, h, p.run)
	})
	assert.Empty(t, bench)
	assert.Empty(t, profile)

	_, bench, profile = logsOf(t, func(h *engine.Handle) {
		recording := recordingOf(t, shared(t), p.run)
		require.NoError(t, h.Replay(recording))
		require.NoError(t, h.Replay(recording))
	})
	assert.Len(t, bench, 2)
	require.Len(t, profile, 1)
	assert.Contains(t, profile[0], "call_count: 2 }")
}

// bytewise is a writer that is not safe for concurrent use, and shows it.
type bytewise struct{ text []byte }

func (w *bytewise) Write(p []byte) (int, error) {
	for _, b := range p {
		w.text = append(w.text, b)
		runtime.Gosched()
	}
	return len(p), nil
}

func TestLinesNeverMix(t *testing.T) {
	const goroutines, calls = 6, 20
	var w bytewise
	config := engine.Config{Trace: &w, Bench: &w, Profile: &w}
	handles := []*engine.Handle{openHandle(t, config), openHandle(t, config)}
	var all sync.WaitGroup
	for g := range goroutines {
		all.Go(func() {
			for range calls {
				assert.NoError(t, handles[g%2].Run(emptyScal(g+1, 2)))
			}
		})
	}
	all.Wait()
	for _, h := range handles {
		all.Go(func() { assert.NoError(t, h.Close()) })
	}
	all.Wait()

	whole := regexp.MustCompile(`^(rocblas_(create_handle|destroy_handle|sscal,-\d,2,0,1),atomics_allowed` +
		`|\./rocblas-bench -f scal --a_type f32_r --b_type f32_r -n -\d --alpha 2 --incx 1` +
		`|- \{ rocblas_function: "rocblas_sscal", atomics_mode: atomics_allowed, N: -\d, incx: 1, call_count: ` + fmt.Sprint(calls) + ` \})$`)
	lines := logLines(string(w.text))
	assert.Len(t, lines, 2*len(handles)+2*goroutines*calls+goroutines)
	for _, line := range lines {
		require.Regexp(t, whole, line)
	}
}

func TestCloseReportsAFailedWrite(t *testing.T) {
	reader, broken := io.Pipe()
	require.NoError(t, reader.Close())
	for layer, config := range map[string]engine.Config{"trace": {Trace: broken}, "bench": {Bench: broken}, "profile": {Profile: broken}} {
		h := openHandle(t, config)
		require.NoError(t, h.Run(emptyScal(1, 2)), "the call itself goes on")
		assertFails(t, h.Close(), io.ErrClosedPipe, "the "+layer+" log")
	}
}
