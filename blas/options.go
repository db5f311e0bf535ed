package blas

import (
	"io"
	"strings"

	"github.com/vkblas/vkblas/internal/engine"
)

// Option is an argument of [New]. It overrides the environment variable that it names.
type Option func(*config)

type config engine.Config

// WithDevice chooses the device by its index in [Devices], such as "1", or by
// part of its name in any case, such as "radeon". It overrides VKBLAS_DEVICE, unless it is empty.
func WithDevice(indexOrName string) Option { return func(c *config) { c.Device = indexOrName } }

// WithPortable gives [Gemm] and the rest of Level 3 the same bits on every device, as the other routines always have: no fused
// multiply-add, no matrix units, and subnormals kept. It costs about half the speed. It overrides VKBLAS_PORTABLE.
func WithPortable(on bool) Option { return func(c *config) { c.Portable = &on } }

// WithTraceLog writes each call and its arguments to w, as bit 1 of ROCBLAS_LAYER does.
func WithTraceLog(w io.Writer) Option { return func(c *config) { c.Trace = w } }

// WithBenchLog writes each call to w as a rocblas-bench command, as bit 2 of
// ROCBLAS_LAYER does. "vkblas-check bench --replay" runs such a log.
func WithBenchLog(w io.Writer) Option { return func(c *config) { c.Bench = w } }

// WithProfileLog counts the distinct calls, as bit 4 of ROCBLAS_LAYER does. [Handle.Close] writes them to w.
func WithProfileLog(w io.Writer) Option { return func(c *config) { c.Profile = w } }

// NumericsMode says what to do about abnormal values: NaNs, infinities and
// subnormals. Combine modes with |. The numbers are those of ROCBLAS_CHECK_NUMERICS.
type NumericsMode int

// The modes.
const (
	NumericsOff        NumericsMode = 0 // no checks
	NumericsInfo       NumericsMode = 1 // report every operand
	NumericsWarn       NumericsMode = 2 // report the operands with an abnormal value
	NumericsFail       NumericsMode = 4 // return ErrCheckNumerics; after a bad input nothing is written
	NumericsOnlyNaNInf NumericsMode = 8 // count subnormals as normal
)

// String returns the names of the modes, joined by "|".
func (m NumericsMode) String() string {
	if m <= NumericsOff || m >= 2*NumericsOnlyNaNInf {
		return enumName("NumericsMode", m, NumericsOff, "NumericsOff")
	}
	var names []string
	for bit, name := range []string{"NumericsInfo", "NumericsWarn", "NumericsFail", "NumericsOnlyNaNInf"} {
		if m>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "|")
}

// WithCheckNumerics scans each call's inputs before it runs and its outputs
// after, except the results of reductions. Every call then waits for the
// device, so this is for debugging. It overrides ROCBLAS_CHECK_NUMERICS.
func WithCheckNumerics(mode NumericsMode) Option {
	return func(c *config) { c.Numerics = new(engine.Numerics(mode)) }
}

// WithNumericsLog sends the reports of [NumericsInfo] and [NumericsWarn] to w in place of standard error.
func WithNumericsLog(w io.Writer) Option { return func(c *config) { c.NumericsLog = w } }

// WithWorkspaceSize allocates the handle's workspace once: a call that needs more gives
// [ErrMemory]. With 0 the workspace grows as needed. It overrides ROCBLAS_DEVICE_MEMORY_SIZE.
func WithWorkspaceSize(bytes int) Option { return func(c *config) { c.WorkspaceSize = &bytes } }
