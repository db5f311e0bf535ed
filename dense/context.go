package dense

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/blas"
)

// Context is a handle and the first error of the work on it. It and its arrays are for one goroutine at a time.
// A server gives each request its own, and shares arrays among them with [Array.In].
type Context struct {
	h   *blas.Handle
	err error
	// unchecked holds the solves whose outcome is still on the device.
	unchecked []*solve
	recording bool
}

// New returns a context on h.
func New(h *blas.Handle) *Context { return &Context{h: h} }

// Err returns the first error. It waits for the device only if a solve has yet to be checked.
func (c *Context) Err() error {
	for len(c.unchecked) > 0 && !c.recording {
		c.unchecked[0].check()
		c.unchecked = c.unchecked[1:]
	}
	return c.err
}

// Do makes calls of package blas or lapack in order with the context's operations, inside a recording too. Their error sticks.
func (c *Context) Do(calls func(*blas.Handle) error) {
	if c.err == nil {
		c.err = calls(c.h)
	}
}

// operation is what an error names.
type operation struct {
	*Context
	name        string
	shapes      [3]Shape
	count       int
	temporaries []interface{ Free() error }
}

// operand is any Array, Expr or Indices.
type operand interface {
	Shape() Shape
	context() *Context
}

// start begins an operation in its first operand's context.
func start(name string, operands ...operand) operation {
	op := operation{Context: operands[0].context(), name: name, count: len(operands)}
	for i, o := range operands {
		op.shapes[i] = o.Shape()
	}
	for _, o := range operands {
		if o.context() != op.Context {
			op.refuse(blas.ErrInvalidValue, "the operands belong to different contexts")
		}
	}
	return op
}

// ok reports whether there has been no error.
func (c *Context) ok() bool { return c.err == nil }

// note makes err stick if it is the first, and returns ok.
func (op *operation) note(err error) bool {
	if err != nil && op.ok() {
		op.err = op.describe(err)
	}
	return op.ok()
}

func (op *operation) describe(err error) error {
	var shapes []string
	for _, s := range op.shapes[:op.count] {
		shapes = append(shapes, s.String())
	}
	return fmt.Errorf("dense: %s: %w", strings.TrimSuffix(op.name+" of "+strings.Join(shapes, " and "), " of "), err)
}

func (op *operation) refuse(kind error, format string, args ...any) {
	op.note(fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), kind))
}

// needs refuses the operands' shapes unless they fit, and returns ok.
func (op *operation) needs(fit bool, otherwise string) bool {
	if !fit {
		op.refuse(blas.ErrInvalidSize, "%s", otherwise)
	}
	return op.ok()
}

// Recording is a sequence of operations that was checked and encoded once.
type Recording struct {
	c      *Context
	inner  *blas.Recording
	solves []*solve
}

// Record keeps the context's operations that a function makes, without running them.
//
// Arrays are made at once, and only once: each replay computes those that operations returned anew, but does not
// reset one from [Zeros] or [FromSlice]. Go numbers are kept by value. Reading or uploading values is an error.
func (c *Context) Record(operations func()) *Recording {
	r, op := &Recording{c: c}, operation{Context: c, name: "Record"}
	if !c.ok() {
		return r
	}
	outer := *c
	defer func() { c.h, c.unchecked, c.recording = outer.h, outer.unchecked, outer.recording }()
	var err error
	r.inner, err = c.h.Record(func(h *blas.Handle) error {
		c.h, c.unchecked, c.recording = h, nil, true
		operations()
		return c.err
	})
	r.solves = c.unchecked
	op.note(err)
	return r
}

// Replay queues the recorded operations. Of a recording's solves, a read checks only the latest replay's.
func (r *Recording) Replay() {
	if op := (operation{Context: r.c, name: "Replay"}); op.ok() && op.note(op.h.Replay(r.inner)) {
		for _, s := range r.solves {
			if !slices.Contains(op.unchecked, s) {
				op.unchecked = append(op.unchecked, s)
			}
		}
	}
}
