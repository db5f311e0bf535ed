package kernel

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkblas/vkblas/vk"
)

// This file chooses the tiles that cover D. Nothing in it changes a result's bits.

// cover gives most of D to one tile. The rows below that body, and the columns beside it, may go to thinner ones.
type cover struct {
	// edges are the rows and the columns that are left over.
	edges [2]int
	// tiles are for the body, the rows and the columns.
	tiles [3]Tile
}

// blocks returns the origins and the sizes of the body and of the two edges, in a D of m by n.
func (c *cover) blocks(m, n int) (origins, sizes [3][2]int) {
	rows, columns := max(m-c.edges[0], 0), max(n-c.edges[1], 0)
	return [3][2]int{{0, 0}, {rows, 0}, {0, columns}}, [3][2]int{{rows, columns}, {m - rows, n}, {rows, n - columns}}
}

// estimator compares ways to cover so many problems, or chunks of them. Its unit of time is one multiply-add.
// The weights were fitted to random shapes on an H200.
type estimator struct {
	*target
	tiles           []Tile
	depth, problems int
	// load is the time that bringing one input to a workgroup takes.
	load int
	// partial is the operand that is a triangle, if any.
	partial int
}

// estimator keeps its tiles in room, since a solver plans hundreds of products before the device can start.
func (t *target) estimator(room []Tile, p *product, matrixUnits bool, depth, problems int) estimator {
	e := estimator{t, t.appendTiles(room, tilesOf(p.input, matrixUnits), p.input), depth, problems, 10, p.partial()}
	if e.partial < opC {
		e.depth = (depth + stairOf(p.input)) / 2
	}
	if matrixUnits {
		e.load = 128
	}
	u := p.units(matrixUnits)
	e.tiles = slices.DeleteFunc(e.tiles, func(tile Tile) bool { return !t.loads(tile, u) })
	return e
}

// computeUnits is a guess where the driver does not tell: most cards have four or five for each GiB.
func (t *target) computeUnits() int { return cmp.Or(t.ComputeUnits, min(max(9*t.Memory>>31, 8), 132)) }

// work returns how many tiles cover a block, and the time of each. Storing its sums takes as long as some terms.
func (e *estimator) work(tile Tile, size [2]int) (count, each float64) {
	const storeTerms, thin = 8, 8
	// A thin tile multiplies too slowly to be stacked.
	if tile.M*thin <= tile.N && size[0] > tile.M || tile.N*thin <= tile.M && size[1] > tile.N {
		return 1, math.Inf(1)
	}
	// A smaller part reads shared memory more often.
	area := float64(tile.M * tile.N)
	perTerm := area*(1+0.3/float64(tile.PartM)+0.3/float64(tile.PartN)) + float64(e.load*(tile.M+tile.N))
	count = float64(tile.count(e.partial, size[0], size[1]) * e.problems)
	return count, perTerm*float64(ceilDiv(e.depth, tile.K)*tile.K) + area*storeTerms
}

// time is mostly that of the busiest compute unit. One that has few invocations left idles.
func (e *estimator) time(tile Tile, size [2]int) float64 {
	count, each := e.work(tile, size)
	rounds := count / float64(e.computeUnits())
	busiest, idling := 0.8*math.Ceil(rounds)+0.2*rounds, 16.0
	switch e.partial {
	case opA, opB:
		// The sums differ in length, so units end at different times, and with few workgroups.
		busiest, idling = max(rounds+1, 2), 40
	case opD:
		idling = 8
	}
	return (busiest + idling/float64(e.groupSize(tile))) * each
}

// edge returns the tile that has the least work with an edge, and the time that this adds to the body's.
func (e *estimator) edge(size [2]int) (best Tile, time float64) {
	const dispatchTime = 200_000
	least := math.Inf(1)
	for _, tile := range e.tiles {
		if count, each := e.work(tile, size); count*each < least {
			best, least, time = tile, count*each, (1.6*count/float64(e.computeUnits())+0.125)*each+dispatchTime
		}
	}
	return best, time
}

func (e *estimator) cover(m, n int) (best cover) {
	least := math.Inf(1)
	for _, tile := range e.tiles {
		for cuts := range 1 + 3*oneIf(e.partial == noOperand) {
			if c, time := e.coverBy(tile, cuts, m, n); time < least {
				best, least = c, time
			}
		}
	}
	return best
}

// coverBy has an edge of rows if cuts&1, and one of columns if cuts&2. The time is Inf if it makes no sense.
func (e *estimator) coverBy(tile Tile, cuts, m, n int) (c cover, time float64) {
	c.tiles[0] = tile
	for side, lengths := range [...][2]int{{m, tile.M}, {n, tile.N}} {
		if cuts>>side&1 == 0 {
			continue
		}
		if c.edges[side] = lengths[0] % lengths[1]; c.edges[side] == 0 || c.edges[side] == lengths[0] || 2*c.edges[side] > lengths[1] {
			return c, math.Inf(1)
		}
	}
	_, sizes := c.blocks(m, n)
	time = e.time(tile, sizes[0])
	for side, edge := range c.edges {
		if edge > 0 {
			tile, added := e.edge(sizes[1+side])
			c.tiles[1+side], time = tile, time+added
		}
	}
	return c, time
}

// tiling is how all parts of one product are multiplied.
type tiling struct {
	cover
	pipelines [3]vk.Pipeline
	class     Class
	chunk     int
}

// tiling takes the forced tile, if there is one and it can serve.
func (l *Launcher) tiling(p *product, s *slabs, forced Tile, matrixUnits bool) (t tiling, err error) {
	blank, u := l.tileKernel(p, matrixUnits), p.units(matrixUnits)
	t.class, t.chunk, t.tiles[0] = blank.Kernel.Class, s.chunk, forced
	if blank.Guard || l.isFar(p) {
		t.tiles[0], u = tilesOf(p.input, matrixUnits).least, units{far, far}
	} else if forced == (Tile{}) || !l.loads(forced, u) {
		e := l.estimator(make([]Tile, 0, 12), p, matrixUnits, min(p.k, s.chunk), s.longest[2]*max(ceilDiv(min(p.k, s.pass), s.chunk), 1))
		t.cover = e.cover(s.longest[0], s.longest[1])
	}
	for i, tile := range t.tiles {
		if tile != (Tile{}) && err == nil {
			t.pipelines[i], err = l.pipeline(l.specialized(blank, p.input, tile, u))
		}
	}
	return t, err
}
