package kernel

import (
	"fmt"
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
	// OneStage halves the shared memory, for a second barrier in each step.
	OneStage bool `json:",omitempty"`
}

func (t Tile) String() string {
	return fmt.Sprintf("%d×%d×%d by %d×%d", t.M, t.N, t.K, t.PartM, t.PartN)
}

func tile(m, n, k, partM, partN int) Tile { return Tile{M: m, N: n, K: k, PartM: partM, PartN: partN} }

func (t Tile) loadedBy(group int) Tile {
	t.Group = group
	return t
}

func (t Tile) inOneStage() Tile {
	t.OneStage = true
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
	// large lists the candidates for large products. The default is the first that fits.
	large []Tile
	// A Radeon's candidates are the lean ones, and unless it is cramped, those onRDNA.
	lean, onRDNA []Tile
	// others are for products that are too small or too thin to fill a device with large tiles.
	// So are the roomy ones, which take more than 128 registers.
	roomy, others []Tile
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
	// singleTiles serve all that is summed in f32.
	singleTiles = tileSet{
		name:   "f32",
		large:  []Tile{tile(128, 128, 8, 8, 8), tile(128, 128, 8, 8, 16), tile(128, 64, 8, 8, 8), tile(128, 64, 16, 8, 4)},
		lean:   []Tile{tile(128, 128, 8, 8, 8), tile(128, 64, 8, 8, 4)},
		onRDNA: []Tile{tile(128, 128, 8, 8, 16), tile(128, 64, 8, 8, 8)},
		roomy:  []Tile{tile(128, 64, 8, 8, 8), tile(64, 64, 8, 8, 8)},
		others: append([]Tile{tile(64, 64, 16, 8, 4), tile(64, 32, 16, 4, 4), tile(32, 32, 16, 4, 4)},
			withTurned(tile(128, 16, 32, 4, 4).inOneStage(), tile(128, 4, 32, 4, 4).loadedBy(128).inOneStage())...),
		least: tile(32, 32, 8, 4, 4),
	}
	doubleTiles = tileSet{
		name:   "f64",
		large:  []Tile{tile(128, 64, 16, 8, 8).inOneStage(), tile(64, 64, 8, 4, 8), tile(64, 64, 8, 4, 4)},
		lean:   []Tile{tile(64, 64, 8, 4, 4)},
		onRDNA: []Tile{tile(64, 64, 8, 4, 8)},
		roomy:  []Tile{tile(64, 64, 8, 4, 8)},
		others: append(withTurned(tile(64, 4, 16, 2, 2), tile(64, 16, 16, 2, 4).inOneStage()), tile(32, 32, 8, 4, 4)),
		least:  tile(16, 16, 8, 2, 2),
	}
	complexTiles = tileSet{
		name:   "c64",
		large:  []Tile{tile(64, 64, 8, 4, 8), tile(64, 64, 8, 4, 4), tile(128, 64, 8, 8, 8)},
		lean:   []Tile{tile(64, 64, 8, 4, 4)},
		onRDNA: []Tile{tile(64, 64, 8, 4, 8)},
		others: append(withTurned(tile(64, 4, 16, 2, 2)), tile(64, 32, 16, 4, 2), tile(32, 16, 16, 2, 2)),
		least:  doubleTiles.least,
	}
	doubleComplexTiles = tileSet{
		name:   "c128",
		large:  []Tile{tile(64, 64, 8, 4, 8).inOneStage(), tile(32, 64, 8, 4, 4), tile(32, 32, 8, 2, 2)},
		lean:   []Tile{tile(32, 64, 8, 2, 4)},
		onRDNA: []Tile{tile(32, 64, 8, 4, 4)},
		others: append(withTurned(tile(32, 4, 8, 2, 1)), tile(32, 32, 8, 2, 4), tile(16, 16, 8, 2, 2)),
		least:  tile(8, 8, 8, 1, 1),
	}
	halfMatrixTiles = matrixTiles("f16 on matrix units", 32)
	byteMatrixTiles = matrixTiles("i8 on matrix units", 64)
)

// isCramped reports whether the device has room for two waves only if each takes 128 registers at most.
// That holds for GCN, and for RDNA 3 under a Mesa that is too old for its matrix units.
func (t *target) isCramped() bool {
	return t.Family == vk.Polaris || t.Family == vk.Vega || t.spillsEarly()
}

// spillsEarly reports RDNA 3 under that old Mesa, which gives an invocation about half of its registers.
func (t *target) spillsEarly() bool {
	return t.Family == vk.RDNA3 && t.MatrixUnits == (vk.MatrixUnits{})
}

func (t *target) largeTiles(set *tileSet) []Tile {
	switch {
	case t.Family == "":
		return set.large
	case t.isCramped():
		return set.lean
	default:
		return slices.Concat(set.lean, set.onRDNA)
	}
}

func matrixTiles(name string, k int) tileSet {
	on := func(m, n, partM, partN int) Tile {
		return Tile{M: m, N: n, K: k, PartM: partM, PartN: partN, MatrixUnits: true}
	}
	deep, least := on(128, 128, 64, 64).inOneStage(), on(32, 32, 16, 16)
	deep.K *= 2
	tiles := []Tile{deep, on(128, 128, 64, 64), on(128, 64, 64, 32), on(64, 64, 32, 32), least}
	return tileSet{name: name, large: tiles, lean: tiles[1:], others: tiles[3:], least: least}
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
	const mostBlocks, mostRounds, mostHeld = 4, 8, 8
	block, unit, group := t.matrixShape(input), packetBytes/input.Size(), t.groupSize(tile)
	for d, part := range [...]int{tile.PartM, tile.PartN, tile.K} {
		if block[d] == 0 || block[d]%unit != 0 || part%block[d] != 0 || part/block[d] > mostBlocks {
			return false
		}
	}
	strip := tile.PartM / perPacket(input) * block[1]
	shared := (2 - oneIf(tile.OneStage)) * packetBytes * ((tile.M+tile.N)*tile.K/unit + max(tile.M, tile.K) + max(tile.N, tile.K))
	return group <= vk.GroupSize && max(tile.M, tile.N)*tile.K/unit <= mostRounds*group &&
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
	tiles := t.largeTiles(set)
	return tiles[slices.IndexFunc(tiles, func(tile Tile) bool { return t.fits(tile, input) })]
}

// tiles lists the large tile in use, and then the smaller ones.
func (t *target) tiles(set *tileSet, input dtype.Type) []Tile { return t.appendTiles(nil, set, input) }

func (t *target) appendTiles(all []Tile, set *tileSet, input dtype.Type) []Tile {
	large := t.largeTile(set, input)
	all = append(all, large)
	for _, smaller := range [...][]Tile{set.roomy[:len(set.roomy)*oneIf(!t.isCramped())], set.others} {
		for _, tile := range smaller {
			if tile.M*tile.N < large.M*large.N && t.fits(tile, input) {
				all = append(all, tile)
			}
		}
	}
	return all
}
