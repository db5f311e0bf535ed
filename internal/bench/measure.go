package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// result is what a job measured.
type result struct {
	// microseconds is the time of one call, and cpuMicroseconds that of checking one.
	microseconds, cpuMicroseconds float64
	// errors holds the error in each pointer mode.
	errors []float64
	// wrong wraps harness.ErrWrong.
	wrong error
}

func (j *Job) measure(ctx context.Context, h *engine.Handle) (r result, err error) {
	c := j.toCase(h.Device())
	if err := checkFits(&c, j.Workspace, h.Device()); err != nil {
		return r, err
	}
	h = h.WithAtomics(!j.AtomicsNotAllowed)
	if j.Workspace > 0 {
		workspace, allocErr := h.Alloc(engine.RoundWorkspace(j.Workspace), 1)
		if allocErr != nil {
			return r, allocErr
		}
		defer func() { err = errors.Join(err, workspace.Free()) }()
		h = h.WithWorkspace(workspace)
	}
	library := harness.NewOurs(h)
	defer func() { err = errors.Join(err, library.Close()) }()
	timeCalls := func(b *harness.Bound) error {
		_, coldErr := b.Time(ctx, j.ColdIters)
		took, err := b.Time(ctx, j.Iters)
		r.microseconds = took.Seconds() * 1e6 / float64(j.Iters)
		return cmp.Or(coldErr, err)
	}
	if j.NormCheck || j.UnitCheck {
		return r, r.verify(library, c, timeCalls)
	}
	bound, err := harness.Generate(c).Bind(library)
	if err == nil {
		err = timeCalls(bound)
	}
	return r, err
}

// verify judges the memory that is timed, and then the call in each other pointer mode.
func (r *result) verify(library harness.Library, timed harness.Case, timeCalls func(*harness.Bound) error) error {
	judge := func(c harness.Case, measure func(*harness.Bound) error) (float64, error) {
		bound, err := harness.Generate(c).Bind(library)
		if err != nil {
			return 0, err
		}
		deviation, err := bound.Timed(func() error { return measure(bound) })
		r.cpuMicroseconds = bound.Judging.Seconds() * 1e6
		if !errors.Is(err, harness.ErrWrong) {
			return relativeError(&c, deviation), err
		}
		if r.wrong = cmp.Or(r.wrong, err); deviation.Share <= 1 {
			return math.Inf(1), nil // bits differ where they must match, and that has no size
		}
		return relativeError(&c, deviation), nil
	}
	ofTimed, err := judge(timed, timeCalls)
	for _, c := range slices.Compact([]harness.Case{timed.WithScalarsAndResults(harness.Host), timed.WithScalarsAndResults(harness.Device)}) {
		inMode := 0.0
		if c != timed && err == nil {
			inMode, err = judge(c, func(*harness.Bound) error { return nil })
		}
		r.errors = append(r.errors, max(ofTimed, inMode))
	}
	return err
}

func relativeError(c *harness.Case, d harness.Deviation) float64 {
	if c.Type().Real() == dtype.F64 || c.Signature.Exec == dtype.F64 {
		return d.Units * 0x1p-52
	}
	return d.Units * 0x1p-23
}

// mostWhole is the most bytes of which every element is made and judged on the host.
const mostWhole = 1 << 30

func (j *Job) toCase(device vk.Info) harness.Case {
	call := &j.Call
	// A solver refuses a null pointer even where it has nothing to do.
	needsNoMemory := call.IsEmpty() && !call.Routine.Solver
	c := harness.Case{
		Routine: call.Routine, Signature: call.Signature(), Form: call.Form, Ints: call.Ints,
		API64: call.API64, Portable: call.Portable, SameInputs: j.SameOperands, Null: needsNoMemory,
		Data: map[string]harness.Kind{"hpl": harness.HPL, "rand_int": harness.RandInt, "trig_float": harness.TrigFloat}[j.Initialization],
	}
	for i, o := range call.Operands {
		c.Operands[i], c.Index64 = harness.Operand{Inc: o.Inc, Stride: o.Stride}, c.Index64 || o.Type == dtype.I64
	}
	for i, s := range call.Scalars {
		switch c.Scalars[i].Value = s.Value; {
		case j.NullScalars[i]:
			c.Scalars[i].Place = harness.Null
		case s.PerBatch:
			c.Scalars[i].Place = harness.PerBatch
		case s.OnDevice:
			c.Scalars[i].Place = harness.Device
		}
	}
	c.Tiled = !j.NormCheck && !j.UnitCheck || c.Bytes() > min(mostWhole, device.MaxAllocation, device.Memory/2)
	return c
}

// checkFits refuses a job before anything is allocated.
func checkFits(c *harness.Case, workspace int, device vk.Info) error {
	total, largest := c.Footprint()
	total, largest = total+float64(workspace), max(largest, float64(workspace))
	switch {
	case total > float64(device.Memory):
		return fmt.Errorf("the call needs %.0f bytes, and %s has %d: %w", total, device.Name, device.Memory, status.MemoryError)
	case largest > float64(device.MaxAllocation):
		return fmt.Errorf("the call needs a buffer of %.0f bytes, and the limit of %s is %d: %w", largest, device.Name, device.MaxAllocation, status.MemoryError)
	}
	return nil
}
