package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/launch"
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
	// Scalar loads fetch arguments, not data.
	wideLoad   = regexp.MustCompile(`^(global|flat|buffer)_load_(dwordx4|b128)$`)
	truncating = regexp.MustCompile(`^v_cvt_pk_?rtz`)
	fused      = regexp.MustCompile(`^v_((pk_|dual_|div_)?(fma|mad|mac)\w*_(b?f16|f32|f64|mix)|dot\w*_b?f(16|32))`)
	// Only f64 division and roots are expanded in software.
	fused64 = regexp.MustCompile(`^v_(div_)?fma\w*_f64`)
)

// reductions have a unit-stride path in their general variants too.
var reductions = []*spirv.Shader{spirv.Dot, spirv.Nrm2, spirv.Asum, spirv.Iamax, spirv.Amax, spirv.Argmax, spirv.GemvN, spirv.GemvT}

// code counts a listing's instructions by name.
type code map[string]int

var (
	repeated = regexp.MustCompile(`\(then repeated (\d+) times\)`)
	// To widen an f16 operand for free, RADV writes a·b as a·b + -0, and a + b as 1·a + b.
	oneOperation = regexp.MustCompile(`^\tv_fma_mix_f32 v\d+, (1\.0,|[^,]+, [^,]+, neg\(0\)\s)`)
)

func parse(assembly string) code {
	c, last := code{}, ""
	for line := range strings.Lines(assembly) {
		if match := repeated.FindStringSubmatch(line); match != nil {
			times, _ := strconv.Atoi(match[1])
			c[last] += times
		} else if fields := strings.Fields(line); strings.HasPrefix(line, "\t") && len(fields) > 0 {
			if last = fields[0]; oneOperation.MatchString(line) {
				last = "unfused " + last
			}
			c[last]++
		}
	}
	return c
}

func (c code) matching(pattern *regexp.Regexp) (names []string) {
	for name := range c {
		if pattern.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (c code) count(pattern *regexp.Regexp) (total int) {
	for _, name := range c.matching(pattern) {
		total += c[name]
	}
	return total
}

// kernel is all that is known of one variant on one family.
type kernel struct {
	compiled
	floatops.Summary
	variant launch.Variant
	code    code
	waves   int
}

func (f family) analyse(b build, list []launch.Variant) ([]kernel, error) {
	kernels := make([]kernel, len(list))
	for i, v := range list {
		module, err := v.Shader.Module(v.Type)
		if err != nil {
			return nil, err
		}
		kernels[i] = f.newKernel(v, module, b.Kernels[i])
	}
	return kernels, nil
}

func (f family) newKernel(v launch.Variant, module []byte, c compiled) kernel {
	return kernel{c, floatops.Read(module), v, parse(c.Assembly), c.Statistics[subgroups] / f.waveUnit}
}

func (k *kernel) faults() (faults []string) {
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
	fail(k.code["s_endpgm"] == 0, "the driver gave no assembly")
	unitStride := k.variant.Packed || slices.Contains(reductions, k.variant.Shader)
	fail(unitStride && k.code.count(wideLoad) == 0, "no 128-bit load")
	for _, name := range k.code.matching(truncating) {
		fail(true, "%s rounds toward zero", name)
	}
	// With every operation precise, what is fused can only be the driver's own
	// division or root, whose result the shader corrects in integers.
	fail(k.Fusable > 0, "%d float operations are not precise", k.Fusable)
	for _, name := range k.code.matching(fused) {
		fail(!k.Estimates || !fused64.MatchString(name), "%s is fused", name)
	}
	return faults
}
