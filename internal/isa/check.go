package main

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/vkblas/vkblas/internal/kernel"
)

// RADV's names for its statistics.
const (
	sgprs, vgprs = "SGPRs", "VGPRs"
	lds          = "LDS size"
	instructions = "Instructions"
	subgroups    = "Subgroups per SIMD"
)

var mustBeZero = []string{"Spilled SGPRs", "Spilled VGPRs", "Scratch size"}

var (
	truncating    = regexp.MustCompile(`^v_cvt_pk_?rtz`)
	matrixProduct = regexp.MustCompile(`^v_wmma_`)
	// On GFX8, an f32 fma runs at a quarter of the rate.
	gfx8FullRate = regexp.MustCompile(`^v_(ma[cd]_f32|fma_f64)`)
	fullRate     = regexp.MustCompile(`^v_(ma[cd]_f32|(dual_)?fmac?_f(32|64))`)
	fused        = regexp.MustCompile(`^v_((pk_|dual_|div_)?(fma|mad|mac)\w*_(b?f16|f32|f64|mix)|dot\w*_b?f(16|32))`)
)

// report is all that is known of one variant on one family.
type report struct {
	compiled
	code  code
	waves int
	// multiplyAdds is their share of the main loop.
	multiplyAdds float64
}

func (f family) analyse(c compiled) report {
	code := parse(c.Assembly)
	return report{c, code, c.Statistics[subgroups] / f.waveUnit, code.share(f.fullRate)}
}

func (k *report) faults() (faults []string) {
	fail := func(failed bool, format string, args ...any) {
		if failed {
			faults = append(faults, fmt.Sprintf(format, args...))
		}
	}
	for _, name := range mustBeZero {
		value, reported := k.Statistics[name]
		fail(!reported, "the driver does not report %q", name)
		fail(value != 0, "%s: %d", name, value)
	}
	fail(k.waves < k.Limits.Waves, "%d waves per SIMD, fewer than %d", k.waves, k.Limits.Waves)
	fail(k.Messages > 0, "%d messages from the validation layer", k.Messages)
	fail(!slices.Contains(k.code.names, "s_endpgm"), "the driver gave no assembly")
	wanted := k.Limits.LoadsInFlight
	fail(k.code.inFlight < wanted, "%d 128-bit loads in flight, fewer than %d", k.code.inFlight, wanted)
	fail(k.multiplyAdds < k.Limits.MultiplyAddShare, "%.0f%% of the main loop is multiply-adds at the full rate, less than %.0f%%", 100*k.multiplyAdds, 100*k.Limits.MultiplyAddShare)
	fail(k.Class == kernel.MatrixUnit && len(k.code.matching(matrixProduct)) == 0, "the matrix units are not used")
	for _, name := range k.code.matching(truncating) {
		fail(true, "%s rounds toward zero", name)
	}
	// Division and roots start from f32 estimates, so not even they need a fused step.
	for _, name := range k.code.matching(fused) {
		fail(k.Class == kernel.Portable, "%s is fused", name)
	}
	return faults
}
