package kernel

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/spirv"
	"github.com/vkblas/vkblas/vk"
)

// Class is what a kernel promises of its results' bits.
type Class int

// The classes, each allowed what the one before is.
const (
	// Portable kernels round every operation once, and give the same bits on every device.
	Portable Class = iota
	// Fused kernels use the device's own multiply-add.
	Fused
	// MatrixUnit kernels use its cooperative matrices.
	MatrixUnit
)

func (c Class) String() string { return [...]string{"portable", "fused", "matrix unit"}[c] }

// Kernel describes a shader. `make shaders` builds it once for each of its types.
type Kernel struct {
	Name  string
	Class Class
	// MayFuse lets a portable kernel use the multiply-add of f64 in the jobs that ask for it.
	MayFuse bool
	// Types names the builds, mostly after an element type. The shader sees the name as TYPE_NAME.
	Types []string
	// Source is the file under shaders/, by default Name.comp, and Defines are macros that it is built with.
	Source  string
	Defines []string

	// constants names the specialization constants, from 1 on. Constant 0 is the guard, and the last says that the device is a CPU.
	constants []string
	// switches are the places among those of booleans that guard much code, which is dropped where they are false.
	switches []int
	// unrolls says that loops which constants count are spelt out before the driver sees them.
	unrolls bool
	// variants specializes the blank v in every way that a job on t can ask for.
	variants func(t *target, v Variant) []Variant
	limits   func(v Variant) Limits
}

// Limits is what `make isa` demands of the code that RADV generates for a variant.
type Limits struct {
	// Waves is the fewest waves of 64 for each SIMD.
	Waves int
	// LoadsInFlight is how many 128-bit loads the unit-stride path starts before it waits.
	LoadsInFlight int
	// MultiplyAddShare is how many of the vector ALU instructions of the busiest loop are multiply-adds at the full rate.
	MultiplyAddShare float64
}

// streamingWaves is enough to hide the latency of memory.
const streamingWaves = 4

// All lists every kernel.
var All []*Kernel

// The common lists of builds.
var (
	realTypes    = []string{"f32", "f64"}
	classicTypes = []string{"f32", "f64", "c64", "c128"}
	everyType    = []string{"f16", "bf16", "f32", "f64", "c64", "c128"}
)

func define(k Kernel) *Kernel {
	if k.Source == "" {
		k.Source = k.Name + ".comp"
	}
	if k.variants == nil {
		k.variants = func(_ *target, v Variant) []Variant { return []Variant{v} }
	}
	if k.limits == nil {
		k.limits = func(Variant) Limits { return Limits{Waves: streamingWaves} }
	}
	All = append(All, &k)
	return &k
}

// Allowed is the class whose operations a build may have.
func (k *Kernel) Allowed(typeName string) Class {
	return max(k.Class, Fused*Class(oneIf(k.MayFuse && typeName == "f64")))
}

// Module returns the SPIR-V of one build.
func (k *Kernel) Module(typeName string) ([]byte, error) { return spirv.Module(k.Name, typeName) }

// Variant is one pipeline: a build of a kernel with its specialization.
type Variant struct {
	Kernel *Kernel
	Type   string
	// Guard is for devices that flush subnormals.
	Guard  bool
	values [12]uint16
	// program is the code of a [Program], for the kernel that runs one.
	program string
}

// with sets the kernel's own constants, in the order of their names.
func (v Variant) with(values ...int) Variant {
	for i, value := range values {
		v.values[i] = uint16(value)
	}
	return v
}

// Limits is what `make isa` holds v to.
func (v Variant) Limits() Limits { return v.Kernel.limits(v) }

// Shader returns what a device compiles for v.
func (v Variant) Shader(device vk.Info) (vk.Shader, error) {
	code, err := v.Kernel.Module(v.Type)
	if err == nil && v.program != "" {
		code = spirv.WithCalls(code, int(opCount), []byte(v.program))
	}
	if err == nil && !v.Guard {
		code = spirv.WithoutCallsUnder(code, 0)
	}
	for _, at := range v.Kernel.switches {
		if err == nil && v.values[at] == 0 {
			code = spirv.WithoutCallsUnder(code, uint32(1+at))
		}
	}
	constants := []uint32{uint32(oneIf(v.Guard))}
	for _, value := range v.values {
		constants = append(constants, uint32(value))
	}
	constants = append(constants, uint32(oneIf(device.Kind == vk.CPU)))
	if err == nil && v.Kernel.unrolls {
		code = spirv.Unrolled(code, constants)
	}
	return vk.Shader{
		Code: code, Constants: constants, UsesMatrixUnits: v.Kernel.Class == MatrixUnit,
		MayFlush32: v.Kernel.Class == Fused && device.Family == vk.Polaris && !v.isDouble(),
	}, err
}

// String leaves out constants of 0, and the value of those of 1: "axpy/f32/packed/units=2".
func (v Variant) String() string {
	parts := []string{v.Kernel.Name, v.Type}
	for i, name := range v.Kernel.constants {
		if value := v.values[i]; value == 1 {
			parts = append(parts, name)
		} else if value > 1 {
			parts = append(parts, fmt.Sprintf("%s=%d", name, value))
		}
	}
	if v.program != "" {
		parts = append(parts, fmt.Sprintf("program=%x", v.program))
	}
	if v.Guard {
		parts = append(parts, "guard")
	}
	return strings.Join(parts, "/")
}

// input is the type that a build is named after.
func (v Variant) input() dtype.Type {
	for _, t := range inputTypes {
		if t.String() == v.Type {
			return t
		}
	}
	return dtype.Invalid
}

var inputTypes = slices.Concat(dtype.Elements, []dtype.Type{dtype.I8})

func (v Variant) is16Bit() bool { return strings.HasSuffix(v.Type, "f16") }
func (v Variant) isDouble() bool {
	return v.Type == "f64" || v.Type == "c128" || v.Type == widenedF32
}

// target is all that the choice of a variant knows of a device.
type target struct {
	vk.Info
	// flushes says whether the device flushes subnormals of a real type.
	flushes32, flushes64 bool
	// panelBytes is the constant of that name, unless a test lowers it.
	panelBytes int
	tuning     atomic.Pointer[Tuning]
	// survey widens the list of variants: see [Variants].
	survey bool
}

// blank returns a build's variant with no constant set but the guard.
func (t *target) blank(k *Kernel, typeName string) Variant {
	v := Variant{Kernel: k, Type: typeName}
	switch {
	case k.Class != Portable:
	case typeName == widenedF32:
		// NVIDIA keeps subnormals in arithmetic, unpromised, and flushes them in a conversion.
		v.Guard = t.flushes32 || !t.Modes32.KeepsSubnormals
	case v.isDouble():
		v.Guard = t.flushes64
	default:
		v.Guard = t.flushes32
	}
	return v
}

// Variants lists every pipeline that jobs can launch on a device that keeps subnormals.
// It includes the tiles that tuning may choose, and a sample of the pipelines for one shape.
func Variants(device vk.Info) []Variant { return (&target{Info: device, survey: true}).variants() }

func (t *target) variants() (all []Variant) {
	for _, k := range All {
		for _, typeName := range k.Types {
			if v := t.blank(k, typeName); (t.Float64 || !v.isDouble()) && (t.Storage16 || !v.is16Bit()) {
				all = append(all, k.variants(t, v)...)
			}
		}
	}
	return all
}
