//go:build toolchain

package main_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/capi"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

const batches = 2

// trial is one call from C, with its operands at offsets of one block of memory.
type trial struct {
	*routine.Call
	name     string
	hostMode bool
	starts   [routine.MaxOperands][batches]int
}

// program is the generated part of testdata/routines.c, and its memory.
type program struct {
	trials []trial
	calls  strings.Builder
	memory []byte
}

func (p *program) reserve(size int) (offset int) {
	offset = len(p.memory)
	p.memory = append(p.memory, bytes.Repeat([]byte{0xff}, size+-size&15)...)
	return offset
}

func (t *trial) onHost(i int) bool {
	kind := t.Routine.Operands[i].Kind
	return t.hostMode && !t.Routine.Solver && (kind == routine.Result || kind == routine.Values)
}

func pointer(onHost bool, offset int) string {
	if onHost {
		return fmt.Sprintf("HOST(%d)", offset)
	}
	return fmt.Sprintf("DEVICE(%d)", offset)
}

// add gives each argument a value of its own, so that two in the wrong order would show.
func (p *program) add(e capi.Entry, c routine.Call, hostMode bool) {
	t := trial{Call: &c, name: e.Name, hostMode: hostMode}
	c.Ints = routine.Ints{Side: routine.Right, Uplo: routine.Lower, Diag: routine.NonUnit, TransA: routine.ConjTrans, TransB: routine.NoTrans, M: 5, N: 7, K: 6, KL: 1, KU: 2, Batch: 1}
	c.Vectors, c.Sort, c.Sweeps = routine.OriginalVectors, routine.Ascending, 30
	for _, pair := range c.Routine.Within {
		*pair[0](&c.Ints).In(&c.Ints) = min(pair[0].Of(&c.Ints), pair[1].Of(&c.Ints)-1)
	}
	if c.Semiring = 1; !c.Routine.Takes(routine.TransA, c.TransA, c.Type()) {
		c.TransA = routine.Trans
	}
	if c.Form != routine.Plain {
		c.Batch = batches
	}
	for i := range c.Routine.Operands {
		p.place(&t, i)
	}
	// hipBLAS's GemmEx has no D, and writes to C.
	if last := len(c.Routine.Operands) - 1; !slices.ContainsFunc(e.Params, func(p capi.Param) bool { return p.Name == c.Routine.Operands[last].Name }) {
		t.starts[last], c.Operands[last] = t.starts[last-1], c.Operands[last-1]
	}
	values := map[string]any{"handle": "handle"}
	for _, param := range c.Params() {
		values[param.Name] = p.argument(&t, param)
	}
	var args []string
	for _, param := range e.Params {
		args = append(args, fmt.Sprint(inTermsOf(param, values, &c)))
	}
	mode := map[bool]string{true: "host", false: "device"}[hostMode]
	fmt.Fprintf(&p.calls, "CALL(rocblas_pointer_mode_%s, %s(%s));\n", mode, e.Name, strings.Join(args, ", "))
	t.name += "/" + mode
	p.trials = append(p.trials, t)
}

func (p *program) place(t *trial, i int) {
	spec, o := &t.Routine.Operands[i], &t.Operands[i]
	o.Inc, o.Stride = 3+i, 100+i
	if spec.Kind == routine.Matrix {
		o.Inc += t.N
	} else if i == 1 {
		o.Inc = -o.Inc
	}
	step := o.Type.Size()
	if spec.Kind != routine.Result {
		step *= o.Stride
	}
	start := p.reserve(t.Batch * step)
	for b := range t.Batch {
		t.starts[i][b] = start + b*step
		if spec.Access&routine.Read != 0 {
			harness.Fill(t.Call, i, harness.HPL, len(p.trials)+b, p.memory[t.starts[i][b]:])
		}
	}
}

func (p *program) argument(t *trial, param routine.Param) any {
	i := param.Index
	switch param.Kind {
	case routine.ScalarParam:
		s := &t.Scalars[i]
		if t.Routine.Solver {
			return real(s.Value)
		}
		s.Value = complex(2.3+float64(i), -0.2)
		offset := p.reserve(s.Type.Size())
		s.Type.Put(p.memory[offset:], s.Value)
		return pointer(t.hostMode, offset)
	case routine.OperandParam:
		first, second := pointer(t.onHost(i), t.starts[i][0]), pointer(t.onHost(i), t.starts[i][1])
		if t.IsTable(i) {
			return strings.Split(first, "(")[0] + "_ARRAY(" + first + ", " + second + ")"
		}
		return first
	case routine.TypeParam:
		return dtype.Type(param.Get(t.Call))
	default:
		return param.Get(t.Call)
	}
}

var hipTypes = map[dtype.Type]string{
	dtype.F16: "R_16F", dtype.BF16: "R_16BF", dtype.F32: "R_32F", dtype.F64: "R_64F", dtype.C64: "C_32F", dtype.C128: "C_64F", dtype.I8: "R_8I", dtype.I32: "R_32I",
}

// inTermsOf spells an argument as the parameter's type wants it.
func inTermsOf(p capi.Param, values map[string]any, c *routine.Call) any {
	t, _ := values[p.Name].(dtype.Type)
	switch p.Type {
	case "rocblas_datatype":
		return "rocblas_datatype_" + t.Name()
	case "hipDataType":
		return "HIP_" + hipTypes[t]
	case "vkblas_any_datatype":
		return "HIPBLAS_" + strings.Replace(hipTypes[t], "BF", "B", 1)
	case "hipblasComputeType_t":
		return "HIPBLAS_COMPUTE_" + hipTypes[c.Exec][2:]
	case "vkblas_any_compute_type":
		return "HIPBLAS_" + hipTypes[c.Exec]
	case "hipblasGemmAlgo_t":
		return "HIPBLAS_GEMM_DEFAULT"
	default:
		return values[p.Name]
	}
}

// everyRoutine calls each entry, rocBLAS's in both pointer modes, and each _ex entry with all its types.
func everyRoutine() *program {
	p := &program{}
	for _, e := range capi.Entries {
		if e.Call == nil {
			continue
		}
		r, calls := e.Call.Routine, []*routine.Call{e.Call}
		for i := 1; e.Call.Ex && i < len(r.Ex); i++ {
			calls = append(calls, r.Ex[i].NewCall(e.Call.Form))
		}
		for _, c := range calls {
			p.add(e, *c, e.API == capi.RocSOLVER)                                        // which must not heed the mode
			if e.API == capi.RocBLAS && (r != routine.Rotm || c.Form == routine.Plain) { // the rest is not implemented, as in rocBLAS
				p.add(e, *c, true)
			}
		}
	}
	return p
}

func TestEveryRoutineAgainstTheReference(t *testing.T) {
	t.Parallel()
	p, dir := everyRoutine(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "calls.inc"), []byte(p.calls.String()), 0o666))
	cmd := compileForROCm(t, "testdata/routines.c", "-I"+dir, fmt.Sprint("-DBYTES=", len(p.memory)))
	cmd.Stdin = bytes.NewReader(p.memory)
	lines := strings.SplitN(output(t, cmd), "\n", len(p.trials)+1)
	both := []byte(lines[len(p.trials)])
	require.Len(t, both, 2*len(p.memory))
	memory := map[bool][]byte{true: both[:len(p.memory)], false: both[len(p.memory):]}

	for k, trial := range p.trials {
		t.Run(trial.name, func(t *testing.T) {
			if strings.HasSuffix(lines[k], status.ErrUnsupported.Error()) {
				t.Skip(lines[k])
			}
			require.Empty(t, lines[k])
			for b := range trial.Batch {
				var before, after [routine.MaxOperands][]byte
				for i := range trial.Routine.Operands {
					before[i], after[i] = p.memory[trial.starts[i][b]:], memory[trial.onHost(i)][trial.starts[i][b]:]
				}
				_, err := harness.VerifyBatch(trial.Call, before, after)
				require.NoError(t, err, "batch %d", b)
			}
		})
	}
}

func TestTheLibraryExportsJustTheTablesFunctions(t *testing.T) {
	want := []string{"VKBLAS"} // the version of the others
	for _, e := range capi.Entries {
		want = append(want, e.Name)
	}
	slices.Sort(want)
	exported := strings.Fields(output(t, command(t, "nm", "-D", "--defined-only", "--without-symbol-versions", "-j", prefix+"/lib/libvkblas.so")))
	assert.Equal(t, want, slices.Sorted(slices.Values(exported)))
}
