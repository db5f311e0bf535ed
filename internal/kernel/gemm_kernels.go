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
	tileConstants = []string{"group", "m", "n", "k", "part_m", "part_n", "stages", "units_a", "units_b"}

	tiledKernels = defineProduct(Kernel{Name: "gemm_tiled", constants: tileConstants, variants: tileVariants, limits: tileLimits})
	matrixKernel = define(Kernel{
		Name: "gemm_matrix", Class: MatrixUnit, Types: []string{"f16", "bf16", "i8"},
		constants: slices.Concat(tileConstants, []string{"block_m", "block_n", "block_k"}), variants: tileVariants, limits: tileLimits,
	})
	foldKernel = define(Kernel{
		Name: "gemm_fold", Types: productTypes, constants: []string{"sums"},
		variants: func(_ *target, v Variant) []Variant {
			return slices.Compact([]Variant{v.with(1), v.with(perPacket(v.input()))})
		},
	})
)

// units says how A and B are loaded: see shaders/skeleton/tile.glsl.
type units [2]int

const (
	gathered = iota
	alongX
	alongK
	far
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

func (t *target) specialized(blank Variant, input dtype.Type, tile Tile, u units) Variant {
	block := t.matrixShape(input)
	if !tile.MatrixUnits {
		block = vk.MatrixShape{}
	}
	return blank.with(t.groupSize(tile), tile.M, tile.N, tile.K, tile.PartM, tile.PartN, 2-oneIf(tile.OneStage), u[opA], u[opB], block[0], block[1], block[2])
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

// tileKernel is the build that multiplies p's tiles.
func (t *target) tileKernel(p *product, matrixUnits bool) Variant {
	if matrixUnits {
		return t.blank(matrixKernel, p.input.String())
	}
	return t.blank(tiledKernels.of(p.portable), p.input.String())
}

// nearUnits are all that a kernel may have pipelines for, unless lines lie far apart.
var nearUnits = []units{{gathered, gathered}, {alongX, alongX}, {alongX, alongK}, {alongK, alongX}, {alongK, alongK}}

// units are whole packets where the matrix kernel can have them.
func (p *product) units(matrixUnits bool) units {
	if unit := packetBytes / p.input.Size(); matrixUnits && p.aligned(opA, unit) && p.aligned(opB, unit) {
		return units{alongX + p.turned(opA), alongK - p.turned(opB)}
	}
	return units{gathered, gathered}
}

// loads reports whether a tile has a pipeline for these units. A large one on the matrix units has too few registers to gather its own.
func (t *target) loads(tile Tile, u units) bool {
	if u == (units{gathered, gathered}) {
		return !tile.MatrixUnits || tile.PartM*tile.PartN <= 32*32
	}
	return tile.MatrixUnits
}

// Tiles lists those that the launcher chooses between for a job of g's types and sizes, the large one first.
func (l *Launcher) Tiles(g *Gemm) []Tile {
	return l.tiles(tilesOf(g.Input, l.UsesMatrixUnits(g)), g.Input)
}

func tileVariants(t *target, blank Variant) (all []Variant) {
	input, matrixUnits := blank.input(), blank.Kernel.Class == MatrixUnit
	if matrixUnits && !t.hasMatrixUnits(input) {
		return nil
	}
	set := tilesOf(input, matrixUnits)
	if all = append(all, t.specialized(blank, input, set.least, units{far, far})); blank.Guard {
		return all
	}
	tiles := t.tiles(set, input)
	if t.survey && (matrixUnits || blank.Kernel.Class == Fused && input == input.Compute()) {
		tiles = append(tiles, t.fitting(t.largeTiles(set), input)...)
	}
	for _, tile := range tiles {
		for _, u := range nearUnits {
			if v := t.specialized(blank, input, tile, u); t.loads(tile, u) && !slices.Contains(all, v) {
				all = append(all, v)
			}
		}
	}
	return all
}

// tileLimits asks little of a small tile: shared memory is its limit, and it loads one step while it multiplies another.
func tileLimits(v Variant) Limits {
	const mAt, nAt, large = 1, 2, 32 << 10
	if area := int(v.values[mAt]) * int(v.values[nAt]); v.Kernel.Class == Fused && area*v.input().Compute().Size() >= large {
		return Limits{Waves: 2, MultiplyAddShare: 0.8}
	}
	return Limits{Waves: 1}
}
