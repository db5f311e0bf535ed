// Package vkgonum runs gonum's matrix products on the GPU:
//
//	blas64.Use(vkgonum.New(h))
//
// After that line mat.Dense's Mul and Solve, Cholesky and the rest use the device with no
// other change. The same value serves blas32.Use, cblas64.Use and cblas128.Use.
//
// # What runs where
//
// gonum's operands are on the host, so each call uploads them and downloads its result. That pays only for
// Level 3: gemm, symm, hemm, trmm, trsm and the syrk family. Levels 1 and 2 are always gonum's own code.
//
// So is a Level 3 call that is too small. The size of an m by n by k product is the harmonic
// mean of the three: n for square matrices, and about 3·k for a thin one. The threshold is measured for each type, at
// the first call of size 64 or more, by timing both ways; that takes up to a second or so. On a device that
// lacks the type, or is a CPU, no size reaches it. [WithThreshold] sets it, and [Implementation.Counts] tells which way calls went.
//
// The two ways round differently. For the same bits in every run, set the threshold.
//
// A product is done in tiles, two at a time, so that it may be larger than the device's memory, and the host
// copies one tile's operands while the device multiplies another's. To keep data on the device between calls, use package dense.
//
// # Panics
//
// A bad argument gives gonum's own panic. gonum's interface has no errors, so a failure of the
// device is a panic too, with the error of package blas as its value.
package vkgonum

import (
	"sync/atomic"

	gblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/vkblas/vkblas/blas"
)

//go:generate go run ./internal/generate

// Implementation is gonum's BLAS in all four types. It is safe for concurrent use.
type Implementation struct {
	host
	f32  typed[float32]
	f64  typed[float64]
	c64  typed[complex64]
	c128 typed[complex128]
	shared
}

// host has the routines that never go to the device.
type host = gonum.Implementation

var _ interface {
	gblas.Float32
	gblas.Float64
	gblas.Complex64
	gblas.Complex128
} = (*Implementation)(nil)

// shared is what the types have in common.
type shared struct {
	h *blas.Handle
	// floor is the size below which nothing goes to the device. If fixed, it is the threshold.
	floor int
	fixed bool
	// longestSide bounds a tile.
	longestSide int
	// lanes has a token for each tile that is on the device.
	lanes            chan struct{}
	onDevice, onHost atomic.Int64
}

// Option is an argument of [New].
type Option func(*Implementation)

// WithThreshold sends the Level 3 calls of that size or more to the device, whatever it is. With 0 that is all that have a product to compute.
func WithThreshold(size int) Option {
	return func(g *Implementation) { g.floor, g.fixed = size, true }
}

// New returns gonum's BLAS on h, which must stay open while that is in use.
func New(h *blas.Handle, options ...Option) *Implementation {
	g := &Implementation{shared: shared{h: h, floor: trialSizes[0], longestSide: longestSide, lanes: make(chan struct{}, lanes)}}
	for _, option := range options {
		if option != nil {
			option(g)
		}
	}
	double := h.Device().Float64
	g.f32.init(&g.shared, true, g.host.Sgemm, nil)
	g.f64.init(&g.shared, double, g.host.Dgemm, nil)
	g.c64.init(&g.shared, true, g.host.Cgemm, blas.Hemm[complex64, complex64, complex64])
	g.c128.init(&g.shared, double, g.host.Zgemm, blas.Hemm[complex128, complex128, complex128])
	return g
}

// Counts returns how many Level 3 calls have run on the device, and how many in gonum's own code.
func (g *Implementation) Counts() (device, host int) {
	return int(g.onDevice.Load()), int(g.onHost.Load())
}
