package main

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/shadergen/floatops"
	"github.com/vkblas/vkblas/spirv"
)

const minWaves = 4

// RADV's names for its statistics.
const (
	sgprs, vgprs = "SGPRs", "VGPRs"
	lds          = "LDS size"
	instructions = "Instructions"
	subgroups    = "Subgroups per SIMD"
)

var mustBeZero = []string{"Spilled SGPRs", "Spilled VGPRs", "Scratch size"}

var (
	truncating = regexp.MustCompile(`^v_cvt_pk_?rtz`)
	fused      = regexp.MustCompile(`^v_((pk_|dual_|div_)?(fma|mad|mac)\w*_(b?f16|f32|f64|mix)|dot\w*_b?f(16|32))`)
)

// reductions have a unit-stride path in their general variants too.
var reductions = []*spirv.Shader{spirv.Dot, spirv.Nrm2, spirv.Asum, spirv.Iamax, spirv.Amax, spirv.Argmax, spirv.GemvN, spirv.GemvT}

// wantedInFlight is how many 128-bit loads a variant's unit-stride path must
// start before it waits. Asking for a whole tile keeps the two loads of a fold from passing for it.
func wantedInFlight(v kernel.Variant) int {
	switch {
	case slices.Contains(reductions, v.Shader):
		return 4
	case v.Packed:
		return 2
	default:
		return 0
	}
}

// report is all that is known of one variant on one family.
type report struct {
	compiled
	fusable int
	variant kernel.Variant
	code    code
	waves   int
}

func (f family) analyse(b build, list []kernel.Variant) ([]report, error) {
	kernels := make([]report, len(list))
	for i, v := range list {
		module, err := v.Shader.Module(v.Type)
		if err != nil {
			return nil, err
		}
		kernels[i] = f.newKernel(v, module, b.Kernels[i])
	}
	return kernels, nil
}

func (f family) newKernel(v kernel.Variant, module []byte, c compiled) report {
	return report{c, floatops.Fusable(module), v, parse(c.Assembly), c.Statistics[subgroups] / f.waveUnit}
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
	fail(k.waves < minWaves, "%d waves per SIMD, fewer than %d", k.waves, minWaves)
	fail(k.Messages > 0, "%d messages from the validation layer", k.Messages)
	fail(!slices.Contains(k.code.names, "s_endpgm"), "the driver gave no assembly")
	wanted := wantedInFlight(k.variant)
	fail(k.code.inFlight < wanted, "%d 128-bit loads in flight, fewer than %d", k.code.inFlight, wanted)
	for _, name := range k.code.matching(truncating) {
		fail(true, "%s rounds toward zero", name)
	}
	// Division and roots start from f32 estimates, so not even they need a fused step.
	fail(k.fusable > 0, "%d float operations are not precise", k.fusable)
	for _, name := range k.code.matching(fused) {
		fail(true, "%s is fused", name)
	}
	return faults
}
