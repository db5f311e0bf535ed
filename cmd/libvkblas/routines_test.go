//go:build toolchain

package main_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/capi"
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
	starts   [5][batches]int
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
	return t.hostMode && (kind == routine.Result || kind == routine.Values)
}

func pointer(onHost bool, offset int) string {
	if onHost {
		return fmt.Sprintf("HOST(%d)", offset)
	}
	return fmt.Sprintf("DEVICE(%d)", offset)
}

// add gives each argument a value of its own, so that two in the wrong order would show.
func (p *program) add(name string, c routine.Call, hostMode bool) {
	t := trial{Call: &c, name: name, hostMode: hostMode}
	c.Ints = routine.Ints{Side: routine.Right, Uplo: routine.Lower, Diag: routine.NonUnit, TransA: routine.ConjTrans, TransB: routine.NoTrans, M: 5, N: 7, K: 6, KL: 1, KU: 2, Batch: 1}
	if c.Semiring = 1; !c.Routine.Takes(routine.TransA, c.TransA, c.Type()) {
		c.TransA = routine.Trans
	}
	if c.Form != routine.Plain {
		c.Batch = batches
	}
	for i := range c.Routine.Operands {
		p.place(&t, i)
	}
	args := []string{"handle"}
	for _, param := range c.Routine.Params(c.Form, c.Ex) {
		args = append(args, fmt.Sprint(p.argument(&t, param)))
	}
	mode := map[bool]string{true: "host", false: "device"}[hostMode]
	fmt.Fprintf(&p.calls, "CALL(rocblas_pointer_mode_%s, %s(%s));\n", mode, name, strings.Join(args, ", "))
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
		return "rocblas_datatype_" + param.Text(t.Call)
	default:
		return param.Get(t.Call)
	}
}

// everyRoutine calls each entry in both pointer modes, and each _ex entry with all its types.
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
			p.add(e.Name, *c, false)
			if r != routine.Rotm || c.Form == routine.Plain { // the rest is not implemented, as in rocBLAS
				p.add(e.Name, *c, true)
			}
		}
	}
	return p
}

func TestEveryRoutineAgainstTheReference(t *testing.T) {
	t.Parallel()
	p, dir := everyRoutine(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "calls.inc"), []byte(p.calls.String()), 0o666))
	cmd := compile(t, "testdata/routines.c", "-I"+dir, fmt.Sprint("-DBYTES=", len(p.memory)))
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
				var before, after [5][]byte
				for i := range trial.Routine.Operands {
					before[i], after[i] = p.memory[trial.starts[i][b]:], memory[trial.onHost(i)][trial.starts[i][b]:]
				}
				_, err := harness.VerifyBatch(trial.Call, before, after)
				require.NoError(t, err, "batch %d", b)
			}
		})
	}
}

func TestTheLibraryExportsJustTheHeadersFunctions(t *testing.T) {
	header, err := os.ReadFile(prefix + "/include/vkblas.h")
	require.NoError(t, err)
	var declared []string
	for _, match := range regexp.MustCompile(`(\w+)\(.*\);`).FindAllStringSubmatch(string(header), -1) {
		declared = append(declared, match[1])
	}
	exported := strings.Fields(output(t, command(t, "nm", "-D", "--defined-only", "-j", prefix+"/lib/libvkblas.so")))
	assert.ElementsMatch(t, declared, exported)

	inTheTable := []string{"vkblas_last_error", "rocblas_status_to_string", "rocblas_initialize"}
	for _, e := range capi.Entries {
		inTheTable = append(inTheTable, e.Name)
	}
	assert.ElementsMatch(t, inTheTable, exported)
}
