package kernel

import (
	"fmt"
	"math"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// Tile is how a product's work is shared out. It never changes a result's bits.
type Tile struct {
	// A workgroup makes M by N elements of D, K terms at a time.
	M, N, K int
	// An invocation makes PartM by PartN of them, or on the matrix units a subgroup does.
	PartM, PartN int
	// Group is the size of a workgroup that has more invocations to load than to multiply.
	Group       int  `json:",omitempty"`
	MatrixUnits bool `json:",omitempty"`
}

func (t Tile) String() string {
	return fmt.Sprintf("%d×%d×%d by %d×%d", t.M, t.N, t.K, t.PartM, t.PartN)
}

func tile(m, n, k, partM, partN int) Tile { return Tile{M: m, N: n, K: k, PartM: partM, PartN: partN} }

func (t Tile) loadedBy(group int) Tile {
	t.Group = group
	return t
}

func (t Tile) turned() Tile {
	t.M, t.N, t.PartM, t.PartN = t.N, t.M, t.PartN, t.PartM
	return t
}

// tileSet is the tiles for one kind of arithmetic.
type tileSet struct {
	// name is the set's key in a Tuning.
	name string
	// large lists the candidates for large products. The default is the first that fits, unless a family has its own.
	large    []Tile
	byFamily map[vk.Family]Tile
	// others are for products that are too small or too thin to fill a device with large tiles.
	others []Tile
	// least is the one for the guard, and for lines that lie far apart.
	least Tile
}

func withTurned(tiles ...Tile) []Tile {
	for _, t := range tiles {
		tiles = append(tiles, t.turned())
	}
	return tiles
}

var (
	// singleTiles serve all that is summed in f32. GCN has registers for two waves only where each takes 128.
	singleTiles = tileSet{
		name: "f32",
		large: []Tile{
			tile(128, 64, 8, 8, 8), tile(128, 64, 16, 8, 8), tile(128, 128, 8, 8, 8), tile(128, 128, 8, 16, 8), tile(64, 64, 8, 8, 8),
			tile(128, 64, 16, 8, 4),
		},
		byFamily: map[vk.Family]Tile{
			vk.Polaris: tile(128, 128, 8, 8, 8), vk.Vega: tile(128, 128, 8, 8, 8), vk.RDNA: tile(128, 128, 8, 8, 8), vk.RDNA3: tile(128, 128, 8, 16, 8),
		},
		others: append(withTurned(tile(16, 64, 32, 4, 4), tile(4, 64, 32, 4, 4).loadedBy(64)), tile(64, 64, 16, 8, 4), tile(32, 32, 32, 4, 4)),
		least:  tile(32, 32, 8, 4, 4),
	}
	doubleTiles = tileSet{
		name:   "f64",
		large:  []Tile{tile(128, 64, 8, 8, 8), tile(64, 64, 8, 8, 4), tile(64, 64, 8, 4, 4)},
		others: append(withTurned(tile(4, 64, 16, 2, 2)), tile(32, 32, 16, 4, 4)),
		least:  tile(16, 16, 8, 2, 2),
	}
	complexTiles = tileSet{
		name:     "c64",
		large:    []Tile{tile(64, 64, 8, 4, 8), tile(64, 64, 8, 8, 4), tile(64, 64, 8, 4, 4), tile(128, 64, 8, 8, 4)},
		byFamily: everyFamily(tile(64, 64, 8, 4, 4)),
		others:   append(withTurned(tile(4, 64, 16, 2, 2)), tile(32, 32, 16, 4, 2), tile(16, 16, 16, 2, 2)),
		least:    doubleTiles.least,
	}
	doubleComplexTiles = tileSet{
		name:     "c128",
		large:    []Tile{tile(32, 64, 8, 4, 4), tile(32, 32, 8, 2, 4), tile(32, 32, 8, 2, 2)},
		byFamily: everyFamily(tile(32, 32, 8, 2, 2)),
		others:   append(withTurned(tile(4, 32, 8, 1, 2)), tile(16, 16, 16, 2, 2)),
		least:    tile(8, 8, 8, 1, 1),
	}
	halfMatrixTiles = matrixTiles("f16 on matrix units", 32)
	byteMatrixTiles = matrixTiles("i8 on matrix units", 64)
)

func everyFamily(t Tile) map[vk.Family]Tile {
	return map[vk.Family]Tile{vk.Polaris: t, vk.Vega: t, vk.RDNA: t, vk.RDNA3: t}
}

func matrixTiles(name string, k int) tileSet {
	on := func(m, n, partM, partN int) Tile {
		return Tile{M: m, N: n, K: k, PartM: partM, PartN: partN, MatrixUnits: true}
	}
	least := on(32, 32, 16, 16)
	return tileSet{
		name: name, large: []Tile{on(128, 128, 64, 64), on(128, 64, 64, 32), on(64, 64, 32, 32), least},
		others: []Tile{on(64, 64, 32, 32), least}, least: least,
	}
}

func tilesOf(input dtype.Type, matrixUnits bool) *tileSet {
	switch {
	case matrixUnits && input == dtype.I8:
		return &byteMatrixTiles
	case matrixUnits:
		return &halfMatrixTiles
	case input == dtype.F64:
		return &doubleTiles
	case input == dtype.C64:
		return &complexTiles
	case input == dtype.C128:
		return &doubleComplexTiles
	default:
		return &singleTiles
	}
}

// unit is the inputs that are loaded together.
func (t Tile) unit(input dtype.Type) int {
	if t.MatrixUnits {
		return packetBytes / input.Size()
	}
	return perPacket(input)
}

func (t *target) groupSize(tile Tile) int {
	parts := tile.M / tile.PartM * (tile.N / tile.PartN)
	if tile.MatrixUnits {
		return parts * t.SubgroupSize
	}
	return max(parts, tile.Group)
}

// fits reports whether the device can run a tile. Off the matrix units, every device can run them all.
func (t *target) fits(tile Tile, input dtype.Type) bool {
	if !tile.MatrixUnits {
		return true
	}
	// These are the bounds of shaders/gemm_matrix.comp and its skeleton.
	const mostBlocks, mostRounds, mostHeld = 4, 4, 8
	block, unit, group := t.matrixShape(input), tile.unit(input), t.groupSize(tile)
	for d, part := range [...]int{tile.PartM, tile.PartN, tile.K} {
		if block[d] == 0 || block[d]%unit != 0 || part%block[d] != 0 || part/block[d] > mostBlocks {
			return false
		}
	}
	longest, strip := max(tile.M, tile.N, tile.K), tile.PartM/perPacket(input)*block[1]
	shared := 2 * packetBytes * ((tile.M+tile.N)*tile.K/unit + max(tile.M, tile.K) + max(tile.N, tile.K))
	return longest <= group && group <= vk.GroupSize && longest*tile.K/unit <= mostRounds*group &&
		strip%t.SubgroupSize == 0 && strip <= mostHeld*t.SubgroupSize && shared <= t.SharedMemory
}

func (t *target) fitting(tiles []Tile, input dtype.Type) []Tile {
	return slices.DeleteFunc(slices.Clone(tiles), func(tile Tile) bool { return !t.fits(tile, input) })
}

func (t *target) largeTile(set *tileSet, input dtype.Type) Tile {
	if tuned := t.tuning.Load(); tuned != nil {
		if tile, ok := (*tuned)[set.name]; ok && t.fits(tile, input) {
			return tile
		}
	}
	if tile, ok := set.byFamily[t.Family]; ok {
		return tile
	}
	return set.large[slices.IndexFunc(set.large, func(tile Tile) bool { return t.fits(tile, input) })]
}

// chooseTile picks the tile that should finish so many problems, or chunks of them, first.
func (t *target) chooseTile(p *product, matrixUnits bool, problems int) Tile {
	set := tilesOf(p.input, matrixUnits)
	best, least := t.largeTile(set, p.input), math.Inf(1)
	for i := -1; i < len(set.others); i++ {
		tile := best
		if i >= 0 {
			tile = set.others[i]
		}
		if time := t.timeOf(tile, p, problems); time < least && t.fits(tile, p.input) {
			best, least = tile, time
		}
	}
	return best
}

// timeOf is a rough estimate, in no unit.
func (t *target) timeOf(tile Tile, p *product, problems int) float64 {
	// Vulkan does not tell how many compute units a device has, but most cards have four or five for each GiB.
	units := min(max(9*t.Memory>>31, 8), 128)
	rounds := float64(ceilDiv(ceilDiv(p.m, tile.M)*ceilDiv(p.n, tile.N)*problems, units)) + 0.5
	// Loading an input takes as long as some multiply-adds do, and a workgroup's start and end as long as some terms.
	area, load := tile.M*tile.N, 64*tile.unit(p.input)/productFlops(p.input)/4
	if tile.MatrixUnits {
		load *= 4
	}
	return rounds * float64(area+load*(tile.M+tile.N)) * float64(min(p.k, longestChain)+16+area/512)
}
