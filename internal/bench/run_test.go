package bench

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/calllog"
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// keepOpen keeps the device, and so its pipelines, from one test to the next.
var keepOpen = sync.OnceValues(func() (*engine.Handle, error) { return engine.New(engine.Config{}) })

func open(t *testing.T, config engine.Config) *engine.Handle {
	t.Helper()
	_, err := keepOpen()
	require.NoError(t, err)
	h, err := engine.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, h.Close()) })
	return h
}

func jobOf(t *testing.T, commandLine string) *Job {
	t.Helper()
	a, err := parseOptions(strings.Fields(commandLine))
	require.NoError(t, err)
	j, err := NewJob(a)
	require.NoError(t, err)
	return j
}

// awkwardCalls have the values that are hardest to log. They have no memory.
func awkwardCalls(s *routine.Signature, form routine.Form) (all []*routine.Call) {
	for v, variant := range []struct {
		first, step int
		scalars     [2]complex128
		side, trans int
	}{
		{3, 2, [2]complex128{1.0/3 + 0.1i, -math.Pi - 1e-7i}, routine.Left, routine.NoTrans},
		{-1, -3, [2]complex128{complex(math.Inf(-1), math.Copysign(0, -1)), complex(math.Copysign(0, -1), math.NaN())}, routine.Right, routine.Trans},
		// This float32 is the one whose shortest text changes if it is read as a float64 and then rounded.
		{1 << 40, 1 << 33, [2]complex128{complex(float64(math.Float32frombits(0x15ae43fd)), 5e-324), 65504}, 143, routine.ConjTrans},
		{math.MinInt64, 1, [2]complex128{complex(math.NaN(), 0), 1e-45}, 111, 141},
		{0, 0, [2]complex128{0, 1}, routine.Left, routine.NoTrans},
	} {
		c := s.NewCall(form)
		c.API64, c.Portable = v == 4, s.Routine.Fast && v == 2
		for k, f := range calllog.Fields(c, "") {
			switch {
			case f.Int == routine.Side:
				c.Side = variant.side
			case f.Kind == routine.IntParam && !f.Int.IsSize():
				f.Set(c, variant.trans)
			case !f.IsPointer() && f.Kind != routine.TypeParam:
				f.Set(c, variant.first+k*variant.step)
			case f.Kind == routine.ScalarParam:
				if c.Scalars[f.Index].Value = variant.scalars[f.Index]; s.Exec == dtype.I32 {
					c.Scalars[f.Index].Value = complex(float64(int32(variant.first)), 0)
				}
			}
		}
		for i := range c.Operands {
			if c.IsIndex(i) && v%2 == 1 {
				c.Operands[i].Type = dtype.I64
			}
		}
		all = append(all, c)
	}
	return all
}

// asLogged drops what no log holds, and returns the scalars apart as their bits.
func asLogged(c routine.Call) (_ routine.Call, bits [4]uint64) {
	for i := range c.Scalars {
		for k, part := range []float64{real(c.Scalars[i].Value), imag(c.Scalars[i].Value)} {
			if bits[2*i+k] = math.Float64bits(part); math.IsNaN(part) {
				bits[2*i+k] = math.MaxUint64
			}
		}
		c.Scalars[i].Value = 0
	}
	c.API64 = c.Is64()
	if c.Signature().Alias {
		c.Routine = map[*routine.Routine]*routine.Routine{routine.Dotc: routine.Dot, routine.Gerc: routine.Ger}[c.Routine]
	}
	return c, bits
}

func TestEveryLoggedCallReadsBackAsItWasMade(t *testing.T) {
	var log, profile bytes.Buffer
	h := open(t, engine.Config{Bench: &log, Profile: &profile})
	for _, r := range routine.All {
		for _, s := range r.Signatures {
			for _, form := range routine.Forms {
				for v, c := range awkwardCalls(s, form) {
					log.Reset()
					profile.Reset()
					_ = h.WithAtomics(v != 1).Run(c) // it is logged before it is checked
					require.NoError(t, h.WriteProfile())
					for i := range r.Scalars {
						c.Scalars[i].Value = c.Scalars[i].Type.Round(c.Scalars[i].Value)
					}
					want, wantBits := asLogged(*c)

					fromLog, fromProfile := mustRead(t, ReadLog, log.String()), mustRead(t, ReadYAML, profile.String())
					for i, w := range []*Workload{fromLog, fromProfile} {
						require.Len(t, w.Jobs, 1, "%s%s", &log, &profile)
						require.Empty(t, w.Notes)
						got, bits := asLogged(w.Jobs[0].Call)
						require.True(t, reflect.DeepEqual(want, got), "%s%s", &log, &profile)
						require.Equal(t, v == 1, w.Jobs[0].AtomicsNotAllowed)
						require.True(t, bits == wantBits || i == 1, "the scalars of %s", &log)
					}
				}
			}
		}
	}
}

// The replay logs too, and so shows the call that it really made.
func TestAReplayMakesTheCallThatWasLogged(t *testing.T) {
	var log bytes.Buffer
	h := open(t, engine.Config{Bench: &log})
	for k, r := range routine.All {
		for _, form := range routine.Forms {
			if testing.Short() && int(form) != k%len(routine.Forms) {
				continue
			}
			signatures := r.Signatures
			c := harness.NewCase(signatures[int(form)*(len(signatures)-1)/2], form, harness.Sizes(5, 7, 3))
			for i := range r.Scalars {
				c.SetScalar(i, c.Scalars[i].Value, harness.Place((int(form)+i)%3))
			}
			c.Index64 = form == routine.Batched
			t.Run(c.String(), func(t *testing.T) {
				log.Reset()
				if _, err := harness.Execute(h, c, h.Run); harness.IsSkip(err) {
					t.Skip(err)
				}
				line := log.String()
				w, err := ReadLog(strings.NewReader(line), Arguments{"iters": "1", "cold_iters": "1", "unit_check": "1"})
				require.NoError(t, err)
				log.Reset()
				var csv, remarks bytes.Buffer
				require.NoError(t, w.Run(t.Context(), h, &csv, &remarks), &remarks)
				require.GreaterOrEqual(t, strings.Count(log.String(), "\n"), 3)
				assert.Equal(t, line+line, log.String()[:2*len(line)])
			})
		}
	}
}

func TestDefaults(t *testing.T) {
	for commandLine, want := range map[string]string{
		"-f dot_strided_batched":                    "rocblas_sdot_strided_batched 128 1 16384 1 16384 1",
		"-f copy_strided_batched -n 9000 --incy -2": "rocblas_scopy_strided_batched 9000 1 16384 -2 18000 1",
		"-f dgmm_strided_batched -r Z -m 200":       "rocblas_zdgmm_strided_batched L 200 128 200 16384 1 16384 200 25600 1",
		"-f swap_strided_batched --stride_x 0":      "rocblas_sswap_strided_batched 128 1 0 1 16384 1",
		"-f gemv_batched -r h":                      "rocblas_hshgemv_batched N 128 128 1 128 1 0 1 1",
		"-f scal -r c":                              "rocblas_cscal 128 (-1,0) 1",
		"-f rot -r f64_c":                           "rocblas_zrot 128 1 1 0.6 (0.8,0)",
		"-f nrm2_ex -r c":                           "rocblas_nrm2_ex 128 f32_c 1 f32_r f32_r",
		"-f dot_ex -r h":                            "rocblas_dot_ex 128 f16_r 1 f16_r 1 f16_r f16_r",
		"-f dot --algo 1 --incx 3":                  "rocblas_sdot 128 3 3",
	} {
		assert.Equal(t, []string{"1x " + want}, calls(&Workload{Jobs: []*Job{jobOf(t, commandLine)}}))
	}
	for want, a := range map[string]Arguments{
		`vkblas has no "gemm_ex3"`:                               {"function": "gemm_ex3"},
		`vkblas has no "asum" for precision f16_r`:               {"function": "asum", "precision": "h"},
		`vkblas has no "dot_ex" for a_type f64_r, b_type bf16_r`: {"function": "dot_ex", "a_type": "d", "b_type": "bf16_r"},
		"-n cannot be negative":                                  {"function": "dot", "N": "-1"},
	} {
		_, err := NewJob(a)
		assert.EqualError(t, err, want)
	}
}

func TestCSV(t *testing.T) {
	const iters = "cold_iters,hot_iters,"
	const rates = iters + "rocblas-Gflops,rocblas-GB/s,us"
	for commandLine, want := range map[string][2]string{
		"-f nrm2_strided_batched -r c -n 1000 --batch_count 3": {"N,incx,stride_x,batch_count," + rates, "1000,1,16384,3, 2, 10, 12, 12, 2"},
		"-f asum -r z -n 1000":                                 {"N,incx," + rates, "1000,1, 2, 10, 2, 8, 2"},
		"-f iamin_batched -n 1000 -i 3 -j 0":                   {"N,incx,batch_count," + iters + "rocblas-GB/s,us", "1000,1,1, 0, 3, 2, 2"},
		"-f dotc_strided_batched -r c -n 1000 --incy 2":        {"N,incx,incy,stride_x,stride_y,batch_count,algo," + rates, "1000,1,2,16384,16384,1,0, 2, 10, 4.5, 8, 2"},
		"-f dgmm_strided_batched -r c -m 10 -n 100 --side R": {
			"side,M,N,lda,stride_a,incx,ldc,stride_c,batch_count," + iters + "rocblas-Gflops,us", "R,10,100,128,16384,1,128,16384,1, 2, 10, 3, 2",
		},
		"-f axpy -r c -n 1000 --alphai -2":          {"N,alpha,incx,incy," + rates, "1000,(1: -2),1,1, 2, 10, 4, 12, 2"},
		"-f axpy -n 1000 --alpha 0":                 {"N,alpha,incx,incy," + rates, "1000,0,1,1, 2, 10, 0, 0, 2"},
		"-f scal --a_type c --b_type s -n 1000":     {"N,alpha,incx," + rates, "1000,-1,1, 2, 10, 1, 8, 2"},
		"-f gemv -m 10 -n 100 --beta 1":             {"transA,M,N,alpha,lda,incx,beta,incy," + rates, "N,10,100,1,128,1,1,1, 2, 10, 1.01, 2.24, 2"},
		"-f rotg_batched --batch_count 5":           {"batch_count," + iters + "us", "5, 2, 10, 2"},
		"-f nrm2_ex -r h -n 1000 --log_datatype":    {"a_type,b_type,c_type,d_type,compute_type,N,incx," + rates, "f16_r,f16_r,f16_r,f16_r,f32_r,1000,1, 2, 10, 1, 1, 2"},
		"-f ger -r c -m 0 -n 1 --log_function_name": {"function,M,N,alpha,lda,incx,incy," + rates, "geru,0,1,(1: 0),128,1,1, 2, 10, 0, 0, 2"},
	} {
		assert.Equal(t, want[0]+"\n"+want[1]+"\n", jobOf(t, commandLine).table(&result{microseconds: 2}).String())
	}
}

// columnsOf runs a command line and returns its figures by their names.
func columnsOf(t *testing.T, h *engine.Handle, commandLine string) (map[string]float64, error) {
	t.Helper()
	var csv bytes.Buffer
	err := jobOf(t, commandLine).Run(t.Context(), h, &csv)
	names, values, _ := strings.Cut(strings.TrimSpace(csv.String()), "\n")
	columns := map[string]float64{}
	for i, name := range strings.FieldsFunc(names, func(r rune) bool { return r == ',' }) {
		columns[name], _ = strconv.ParseFloat(strings.TrimSpace(strings.Split(values, ",")[i]), 64)
	}
	return columns, err
}

func TestVerifyPrintsTheErrorInEachMode(t *testing.T) {
	h := open(t, engine.Config{})
	for _, commandLine := range []string{
		"-f nrm2_batched -n 4096 --batch_count 10",
		"-f dot_strided_batched -n 999 --incx -2 --stride_x 5 --batch_count 3 --algo 1",
		"-f dot_batched -n 999 --batch_count 3 --algo 1 --initialization trig_float",
	} {
		columns, err := columnsOf(t, h, commandLine+" -v 1")
		require.NoError(t, err, commandLine)
		for _, name := range []string{"rocblas-Gflops", "rocblas-GB/s", "us", "CPU-Gflops", "CPU-us", "norm_error_1"} {
			assert.Positive(t, columns[name], "%s of %s", name, commandLine)
		}
		assert.Less(t, columns["norm_error_1"], 1e-6)
		assert.Equal(t, columns["norm_error_1"], columns["norm_error_2"])
	}
	columns, err := columnsOf(t, h, "-f dgmm -m 9 -n 5 -v 1")
	require.NoError(t, err)
	assert.Contains(t, columns, "norm_error_1")
	assert.NotContains(t, columns, "norm_error_2", "dgmm has no pointer mode")
}

func TestAWrongResultIsFound(t *testing.T) {
	// These handles run nothing, and so leave the outputs as they were.
	idle := open(t, engine.Config{}).WithQuery(&engine.SizeQuery{})
	for _, commandLine := range []string{"-f scal -v 1", "-f dot -v 1", "-f dot --algo 1 -v 1"} {
		columns, err := columnsOf(t, idle, commandLine)
		assert.ErrorIs(t, err, harness.ErrWrong, commandLine)
		assert.True(t, math.IsInf(columns["norm_error_2"], 1), commandLine)
	}
	w := mustRead(t, ReadLog, "./rocblas-bench -f scal -t 1\n")
	var out bytes.Buffer
	assert.ErrorIs(t, w.Run(t.Context(), idle, &out, &out), harness.ErrWrong)
	assert.Contains(t, out.String(), "line 1: batch 0: wrong result")
}

// Only the timed calls are spoiled here, so a check on other memory would pass.
func TestTheTimedMemoryIsJudged(t *testing.T) {
	h := open(t, engine.Config{})
	for _, tiled := range []bool{false, true} {
		library, c := harness.NewOurs(h), jobOf(t, "-f copy -n 5000 -v 1").toCase(h.Device())
		c.Tiled = tiled
		var r result
		require.NoError(t, r.verify(library, c, func(b *harness.Bound) error { return h.Zero(b.Call.Operands[1].Span) }))
		assert.ErrorIs(t, r.wrong, harness.ErrWrong)
		assert.NoError(t, library.Close())
	}
}

func TestAReplayGoesOnPastWhatItCannotRun(t *testing.T) {
	h := open(t, engine.Config{Private: &device.Private{HideFloat64: true}})
	w := mustRead(t, ReadLog, strings.ReplaceAll(`
@ -f dgmm -m 4 --lda 3
@ -f asum -n 1000000000000000
@ -f asum_batched -n 0 --batch_count 9223372036854775807
@ -f axpy --alpha_mode null
@ -f asum -n 1000000 --batch_count 9 --workspace 1
@ -f asum -r d
@ -f syrk_ex
@ -f syrk_ex
@ -f asum -n -1
@ -f asum -n -1
`, "@", "./rocblas-bench"))
	var csv, remarks bytes.Buffer
	err := w.Run(t.Context(), h, &csv, &remarks)
	assert.EqualError(t, err, "5 of 7 different calls failed")
	assert.False(t, errors.Is(err, harness.ErrWrong))
	assert.Regexp(t, `^function,a_type,b_type,c_type,d_type,compute_type,N,incx,.*,us,call_count\nasum,(f32_r,){5}-1,1, 2, 10, 0, 0, \S+,2\n$`, csv.String())
	assert.Regexp(t, `^line 2: blas: dgmm: lda 3 < m 4: invalid size
line 3: the call needs 4000000000000004 bytes, and .* has \d+: memory error
line 4: the call needs \d+ bytes, and .*: memory error
line 5: blas: axpy: alpha is null: invalid pointer
line 6: blas: asum: the workspace has 64 bytes, .*: memory error
Timed 1 different calls, which stand for 2 calls and \S+ ms.
Skipped, since vkblas lacks them:
         2 "syrk_ex"
         1 "asum" for f64_r on this device
$`, remarks.String())
}

func TestACallWithASizeOfZeroRuns(t *testing.T) {
	h := open(t, engine.Config{})
	for _, r := range routine.All {
		for _, size := range r.Ints {
			if !size.IsSize() {
				continue
			}
			ints := harness.Sizes(3, 3, 2)
			*size.In(&ints) = 0
			c := harness.NewCase(r.Signatures[0], routine.StridedBatched, ints)
			job := Job{Call: *c.Shape(), Settings: Settings{Initialization: "hpl", Iters: 1}}
			_, err := job.measure(t.Context(), h)
			assert.NoError(t, err, "%s with %s = 0", r.Name, size.Name)
		}
	}
}
