// Package spirv holds the compiled shaders. `make shaders` rebuilds them from
// the sources in shaders/, following the list in this file.
package spirv

import (
	"embed"
	"fmt"
)

//go:embed modules
var modules embed.FS

// Shader is one source file, shaders/Name.comp, compiled once for each of its types.
type Shader struct {
	Name string
	// Types names the builds: an element type, or "f32wide" for f32 summed in f64.
	Types []string
	// Broadcasts lists the sets of operands, a bit each, that the shader's packed
	// variants can take as one element repeated. A shader without any has no packed variant.
	Broadcasts []uint32
	// Light marks an elementwise shader with next to no arithmetic.
	Light bool
}

var (
	reals     = []string{"f32", "f64"}
	classic   = []string{"f32", "f64", "c64", "c128"}
	every     = []string{"f16", "bf16", "f32", "f64", "c64", "c128"}
	noRepeats = []uint32{0}
)

// All lists every shader.
var All []*Shader

func shader(name string, types []string, broadcasts []uint32) *Shader {
	s := &Shader{Name: name, Types: types, Broadcasts: broadcasts}
	All = append(All, s)
	return s
}

func light(name string, types []string, broadcasts []uint32) *Shader {
	s := shader(name, types, broadcasts)
	s.Light = true
	return s
}

// The shaders.
var (
	Dot    = shader("dot", append([]string{"f32wide"}, every...), noRepeats)
	Nrm2   = shader("nrm2", every, noRepeats)
	Asum   = shader("asum", classic, noRepeats)
	Iamax  = shader("iamax", classic, noRepeats)
	Amax   = shader("amax", classic, noRepeats)
	Argmax = shader("argmax", reals, noRepeats)
	GemvN  = shader("gemv_n", every, noRepeats)
	GemvT  = shader("gemv_t", every, noRepeats)

	Axpy      = light("axpy", every, noRepeats)
	Axpby     = light("axpby", every, noRepeats)
	Scal      = light("scal", every, noRepeats)
	Copy      = light("copy", append([]string{"f16"}, classic...), noRepeats)
	Swap      = light("swap", classic, noRepeats)
	Rot       = light("rot", every, noRepeats)
	Rotm      = light("rotm", reals, []uint32{0b100})
	DivOrZero = shader("div_or_zero", classic, []uint32{0, 0b01, 0b10})
	Dgmm      = light("dgmm", classic, []uint32{0, 0b10})
	Ger       = light("ger", classic, []uint32{0b10})
	Scan      = shader("scan", every, nil)

	Rotg  = shader("rotg", classic, nil)
	Rotmg = shader("rotmg", reals, nil)
	Probe = shader("probe", reals, nil)
)

// File is where one build lies, relative to this package.
func (s *Shader) File(typeName string) string {
	return fmt.Sprintf("modules/%s_%s.spv", s.Name, typeName)
}

// Module returns one build.
func (s *Shader) Module(typeName string) ([]byte, error) { return modules.ReadFile(s.File(typeName)) }
