package bench

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/suite"
)

// verify checks the call in host mode, where it has one, and in device mode.
func (j *Job) verify(h *core.Handle, r *result) error {
	for _, c := range slices.Compact([]suite.Case{j.inMode(suite.Host), j.inMode(suite.Device)}) {
		judge, err := j.execute(h, c)
		if err != nil {
			return fmt.Errorf("verifying: %w", err)
		}
		start := time.Now()
		deviation, wrong := judge()
		r.cpuMicroseconds = microseconds(start)

		relative := deviation.Units * 0x1p-23
		if c.Type().Real() == dtype.F64 || c.Signature.Exec == dtype.F64 {
			relative = deviation.Units * 0x1p-52
		}
		if wrong != nil && deviation.Share <= 1 {
			// Bits differ where they must match, and that has no size.
			relative = math.Inf(1)
		}
		r.errors, r.wrong = append(r.errors, relative), errors.Join(r.wrong, wrong)
	}
	return nil
}

func (j *Job) inMode(mode suite.Place) suite.Case {
	call := &j.Call
	c := suite.Case{
		Routine: call.Routine, Signature: call.Signature(), Form: call.Form, Data: j.data(),
		Side: call.Side, Trans: call.Trans, M: call.M, N: call.N, Batch: call.Batch,
	}
	for i, spec := range call.Routine.Operands {
		o := &call.Operands[i]
		// A batched rotm takes its param only on the device.
		hasMode := spec.Kind == core.Result || spec.Kind == core.Values && (call.Routine != core.Rotm || call.Form == core.Plain)
		c.Operands[i] = suite.Operand{Inc: o.Inc, Stride: o.Stride, OnHost: hasMode && mode == suite.Host}
		c.Index64 = c.Index64 || o.Type == dtype.I64
	}
	for i := range call.Routine.Scalars {
		if c.SetScalar(i, call.Scalars[i].Value, mode); call.Scalars[i].PerBatch {
			c.SetScalar(i, 0, suite.PerBatch)
		}
	}
	return c
}

// execute makes the call, and returns the judging of it.
func (j *Job) execute(h *core.Handle, c suite.Case) (judge func() (suite.Deviation, error), err error) {
	if !j.SameOperands || j.Call.IsEmpty() {
		output, err := suite.Execute(h, c, h.Run)
		return output.Verify, err
	}
	// Batches that do not overlap can each be made again from their seed.
	if x := &c.Operands[0]; c.Form == core.StridedBatched && max(x.Stride, -x.Stride) < j.Call.Layout(0).Dims[0]*max(x.Inc, -x.Inc, 1) {
		x.Stride = max(j.packedStride(0), 1)
	}
	var results []byte
	_, err = suite.Execute(h, c, func(call *core.Call) error {
		call.Operands[1] = call.Operands[0]
		err, out := h.Run(call), &call.Operands[2]
		if results = out.Host; results != nil || err != nil {
			return err
		}
		results = make([]byte, out.Span.Size())
		return out.Span.Read(results, 1)
	})
	return func() (suite.Deviation, error) { return j.judgeSquares(results) }, err
}

func (j *Job) judgeSquares(results []byte) (worst suite.Deviation, err error) {
	one := j.Call
	one.Form = core.Plain
	x := make([]byte, one.Layout(0).Length*one.Operands[0].Type.Size())
	for b := range j.Call.Batch {
		suite.Fill(&one, 0, j.data(), b, x)
		deviation, err := suite.VerifyBatch(&one, [5][]byte{x, x}, [5][]byte{2: results[b*one.Operands[2].Type.Size():]})
		if worst = worst.Max(deviation); err != nil {
			return worst, fmt.Errorf("batch %d: %w", b, err)
		}
	}
	return worst, nil
}
