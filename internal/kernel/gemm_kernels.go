package kernel

import (
	"math"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// productKernels is one source, built for the fast class and for the portable one.
type productKernels struct{ fused, portable *Kernel }

func defineProduct(k Kernel) productKernels {
	portable := k
	portable.Name, portable.Source, portable.Defines, portable.Types = k.Name+"_portable", k.Name+".comp", []string{"PORTABLE"}, everyType
	k.Class, k.Types = Fused, productTypes
	return productKernels{define(k), define(portable)}
}

func (k productKernels) of(portable bool) *Kernel {
	if portable {
		return k.portable
	}
	return k.fused
}

var (
	productTypes  = append([]string{"i8"}, everyType...)
	tileConstants = []string{"group", "m", "n", "k", "part_m", "part_n", "layouts"}

	tiledKernels = defineProduct(Kernel{Name: "gemm_tiled", constants: tileConstants, variants: tileVariants, limits: tileLimits})
	matrixKernel = define(Kernel{
		Name: "gemm_matrix", Class: MatrixUnit, Types: []string{"f16", "bf16", "i8"},
		constants: slices.Concat(tileConstants, []string{"block_m", "block_n", "block_k"}), variants: tileVariants, limits: tileLimits,
	})
	foldKernel = define(Kernel{Name: "gemm_fold", Types: productTypes})
)

// The values of the constant "layouts": see shaders/skeleton/tile.glsl.
const (
	anyLayout = iota
	firstAlignedLayout
	farLayout = firstAlignedLayout + 4
)

func (t *target) matrixShape(input dtype.Type) vk.MatrixShape {
	switch input {
	case dtype.F16:
		return t.MatrixUnits.F16
	case dtype.BF16:
		return t.MatrixUnits.BF16
	case dtype.I8:
		return t.MatrixUnits.I8
	default:
		return vk.MatrixShape{}
	}
}

// UsesMatrixUnits reports whether g runs on the matrix units. That depends on its types and on M, N and K alone.
func (l *Launcher) UsesMatrixUnits(g *Gemm) bool {
	const tooSmall = 32
	return !g.Portable && g.K > 0 && max(g.M, g.N, g.K) > tooSmall && l.hasMatrixUnits(g.Input)
}

func (t *target) hasMatrixUnits(input dtype.Type) bool {
	return t.fits(tilesOf(input, true).least, input)
}

func (t *target) specialized(blank Variant, input dtype.Type, tile Tile, layouts int) Variant {
	block := t.matrixShape(input)
	if !tile.MatrixUnits {
		block = vk.MatrixShape{}
	}
	return blank.with(t.groupSize(tile), tile.M, tile.N, tile.K, tile.PartM, tile.PartN, layouts, block[0], block[1], block[2])
}

// A panel has at most mostLines, and as many elements in each. Those within panelBytes of its first have offsets of 32 bits.
const (
	mostLines  = 256
	panelBytes = math.MaxUint32 - mostLines*packetBytes
)

func (t *target) isFar(p *product) bool {
	for i := range 2 {
		lines := min(p.dims(i)[1-p.turned(i)], mostLines)
		if (lines-1)*p.leading(i)*p.sizes[i] > t.panelBytes {
			return true
		}
	}
	return false
}

// tileVariant returns the pipeline for so many problems like p, and its tile. That is the forced one, if there is one and it can serve.
func (t *target) tileVariant(p *product, forced Tile, matrixUnits bool, problems int) (Variant, Tile) {
	k, set := tiledKernels.of(p.portable), tilesOf(p.input, matrixUnits)
	if matrixUnits {
		k = matrixKernel
	}
	blank, tile, layouts := t.blank(k, p.input.String()), forced, anyLayout
	if blank.Guard || t.isFar(p) {
		return t.specialized(blank, p.input, set.least, farLayout), set.least
	}
	if tile == (Tile{}) {
		tile = t.chooseTile(p, matrixUnits, problems)
	}
	unit, isLarge := tile.unit(p.input), !slices.Contains(set.others, tile) || tile == t.largeTile(set, p.input)
	if hasLayouts(k, p.input) && p.aligned(opA, unit) && p.aligned(opB, unit) && isLarge {
		layouts = firstAlignedLayout + p.turned(opA) + 2*p.turned(opB)
	}
	return t.specialized(blank, p.input, tile, layouts), tile
}

// hasLayouts reports whether a build's large tile gains enough by a pipeline for each layout of aligned inputs.
func hasLayouts(k *Kernel, input dtype.Type) bool {
	return k.Class == MatrixUnit && input.Is16Bit() || k.Class == Fused && (input == dtype.F32 || input == dtype.F64 || input == dtype.C64)
}

// Tiles lists those that the launcher chooses between for a job of g's types and sizes, the large one first.
func (l *Launcher) Tiles(g *Gemm) []Tile {
	set := tilesOf(g.Input, l.UsesMatrixUnits(g))
	return append([]Tile{l.largeTile(set, g.Input)}, l.fitting(set.others, g.Input)...)
}

func tileVariants(t *target, blank Variant) (all []Variant) {
	input, matrixUnits := blank.input(), blank.Kernel.Class == MatrixUnit
	if matrixUnits && !t.hasMatrixUnits(input) {
		return nil
	}
	set := tilesOf(input, matrixUnits)
	add := func(layouts int, tiles ...Tile) {
		for _, tile := range t.fitting(tiles, input) {
			if v := t.specialized(blank, input, tile, layouts); !slices.Contains(all, v) {
				all = append(all, v)
			}
		}
	}
	if add(farLayout, set.least); blank.Guard {
		return all
	}
	add(anyLayout, set.others...)
	for layouts := range 1 + 4*oneIf(hasLayouts(blank.Kernel, input)) {
		add(layouts, t.largeTile(set, input))
	}
	if t.survey && (matrixUnits || blank.Kernel.Class == Fused && input == input.Compute()) {
		add(oneIf(hasLayouts(blank.Kernel, input)), set.large...)
	}
	return all
}

// tileLimits asks little of waves: shared memory is the limit, and a workgroup loads one step while it multiplies another.
func tileLimits(v Variant) Limits {
	const layoutsAt = 6
	limits := Limits{Waves: 1}
	if layouts := v.values[layoutsAt]; v.Kernel.Class == Fused && layouts != anyLayout && layouts != farLayout {
		limits.MultiplyAddShare = 0.8
	}
	return limits
}
