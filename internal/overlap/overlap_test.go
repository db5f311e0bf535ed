package overlap

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// These are too small to exhaust a search, so every answer must be exact.
var smallRegions = rapid.Custom(func(t *rapid.T) Region {
	r := Region{Start: rapid.IntRange(-60, 60).Draw(t, "start"), Size: rapid.IntRange(1, 4).Draw(t, "size")}
	for d := range 3 {
		r.Dims[d], r.Steps[d] = rapid.IntRange(1, 3).Draw(t, "dim"), rapid.IntRange(-50, 50).Draw(t, "step")
	}
	return r
})

// bytesOf lists, in order, each byte as often as an element covers it.
func bytesOf(regions ...Region) (bytes []int) {
	for _, r := range regions {
		for i := range r.Dims[0] * r.Dims[1] * r.Dims[2] {
			at := r.Start + i%r.Dims[0]*r.Steps[0] + i/r.Dims[0]%r.Dims[1]*r.Steps[1] + i/r.Dims[0]/r.Dims[1]*r.Steps[2]
			for b := range r.Size {
				bytes = append(bytes, at+b)
			}
		}
	}
	slices.Sort(bytes)
	return bytes
}

func noRepeats(sorted []int) bool { return len(slices.Compact(sorted)) == len(sorted) }

func nothingShared(a, b []int) bool {
	return !slices.ContainsFunc(a, func(at int) bool { return slices.Contains(b, at) })
}

// checkBothWays compares a proof with brute force, on cases that must include both answers.
func checkBothWays(t *testing.T, answers func(*rapid.T) (want, got bool)) {
	t.Helper()
	seen := map[bool]bool{}
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			want, got := answers(t)
			require.Equal(t, want, got)
			seen[want] = true
		}
	})
	assert.Len(t, seen, 2)
}

func TestBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := smallRegions.Draw(t, "r")
		low, high := r.Bounds()
		require.Equal(t, []int{slices.Min(bytesOf(r)), slices.Max(bytesOf(r)) + 1}, []int{low, high})
	})
}

func TestDisjoint(t *testing.T) {
	checkBothWays(t, func(t *rapid.T) (want, got bool) {
		a, b := smallRegions.Draw(t, "a"), smallRegions.Draw(t, "b")
		return nothingShared(bytesOf(a), bytesOf(b)), Disjoint(&a, &b)
	})
}

func TestDistinct(t *testing.T) {
	checkBothWays(t, func(t *rapid.T) (want, got bool) {
		r := smallRegions.Draw(t, "r")
		return noRepeats(bytesOf(r)), Distinct(&r)
	})
}

// drawBatch returns a batch as Members places it, and its bytes as found member by member.
func drawBatch(t *rapid.T) (placed []Region, bytes []int) {
	shape := smallRegions.Draw(t, "shape")
	shape.Dims[2] = 1
	spacing := rapid.IntRange(1, 40).Draw(t, "spacing")
	var addresses []int
	var members []Region
	for _, slot := range rapid.SliceOfN(rapid.IntRange(0, 12), 0, 7).Draw(t, "slots") {
		member := shape
		member.Start += slot * spacing
		addresses, members = append(addresses, slot*spacing), append(members, member)
	}
	placed = NewMembers(addresses).Place(shape)
	require.Equal(t, bytesOf(members...), bytesOf(placed...))
	return placed, bytesOf(members...)
}

func TestAllDistinct(t *testing.T) {
	checkBothWays(t, func(t *rapid.T) (want, got bool) {
		placed, bytes := drawBatch(t)
		return noRepeats(bytes), AllDistinct(placed)
	})
}

func TestAllDisjoint(t *testing.T) {
	checkBothWays(t, func(t *rapid.T) (want, got bool) {
		a, aBytes := drawBatch(t)
		b, bBytes := drawBatch(t)
		return nothingShared(aBytes, bBytes), AllDisjoint(a, b)
	})
}

func TestUsualLayoutsAreProvedAtAnySize(t *testing.T) {
	const n, batch = 1_000_003, 999_983
	for name, c := range map[string]struct {
		region Region
		shift  int // to a twin in its gaps
	}{
		"real and imaginary parts": {Region{0, 4, [3]int{n, 1, batch}, [3]int{8, 0, 8 * n}}, 4},
		"upper and lower blocks":   {Region{0, 8, [3]int{n, n, 100}, [3]int{8, 16 * n, 16 * n * n}}, 8 * n},
		"interleaved batches":      {Region{0, 4, [3]int{n, 1, batch}, [3]int{8 * batch, 0, 4}}, 4 * batch},
		"backwards":                {Region{0, 4, [3]int{n, 1, batch}, [3]int{-4, 0, -8 * n}}, 4 * n},
	} {
		twin := c.region
		twin.Start += c.shift
		assert.True(t, Distinct(&c.region), name)
		assert.True(t, Disjoint(&c.region, &twin), name)
		twin.Start--
		assert.False(t, Disjoint(&c.region, &twin), name)
	}
}

func TestUnevenRowsAndTilesAreProvedAtAnyCount(t *testing.T) {
	const size, rows = 4, 120_001
	for name, c := range map[string]struct{ height, width, across int }{"rows": {1, 8, 1}, "tiles": {4, 4, 3}} {
		shape := Region{0, size, [3]int{c.height, c.width, 1}, [3]int{size, rows * size}}
		random := rand.New(rand.NewPCG(1, 2))
		var sides [2][]int
		for tile := range c.across {
			for row := tile; row+c.height <= rows; row += c.height + random.IntN(2) {
				side := &sides[random.IntN(2)]
				*side = append(*side, (row+tile*c.width*rows)*size)
			}
		}
		place := func(addresses ...[]int) []Region { return NewMembers(slices.Concat(addresses...)).Place(shape) }
		assert.True(t, AllDistinct(place(sides[0], sides[1])), name)
		assert.True(t, AllDisjoint(place(sides[0]), place(sides[1])), name)
		aColumnOn := []int{sides[0][1000] + rows*size}
		assert.False(t, AllDistinct(place(sides[0], aColumnOn)), name)
		assert.False(t, AllDisjoint(place(sides[0]), place(sides[1], aColumnOn)), name)
	}
}

func TestNearKeepsEveryRunThatMeetsARegion(t *testing.T) {
	checkBothWays(t, func(t *rapid.T) (want, got bool) {
		members := NewMembers(rapid.SliceOfN(rapid.IntRange(-200, 200), 0, 20).Draw(t, "addresses"))
		shape, other := smallRegions.Draw(t, "shape"), smallRegions.Draw(t, "other")
		shape.Dims[2] = 1
		misses := func(m Members) bool { return nothingShared(bytesOf(m.Place(shape)...), bytesOf(other)) }
		return misses(members), misses(members.Near(&shape, &other))
	})
}

func TestNoProofDependsOnTheTopBitOfAddresses(t *testing.T) {
	const radv = -1<<47 + 1<<20 // 0xffff8000_00100000
	checkBothWays(t, func(t *rapid.T) (want, got bool) {
		shape, other := smallRegions.Draw(t, "shape"), smallRegions.Draw(t, "other")
		shape.Dims[2] = 1
		addresses := rapid.SliceOfN(rapid.IntRange(-200, 200), 1, 6).Draw(t, "addresses")
		bytes, others := bytesOf(NewMembers(addresses).Place(shape)...), bytesOf(other)
		// RADV has addresses in both halves.
		lowHalf := []Region{other}
		for i := range addresses {
			addresses[i] += radv
		}
		other.Start += radv
		members := NewMembers(addresses)
		require.Equal(t, noRepeats(slices.Clone(bytes)), AllDistinct(members.Place(shape)))
		require.True(t, AllDisjoint(members.Place(shape), lowHalf))
		return nothingShared(bytes, others), AllDisjoint(members.Near(&shape, &other).Place(shape), []Region{other})
	})
}

func TestASearchThatRunsOutProvesNothing(t *testing.T) {
	// These meet at one element only, a million steps in.
	const p, q = 1_000_003, 1_000_033
	a := Region{0, 1, [3]int{p, 1, 1}, [3]int{q}}
	b := Region{(p - 1) * q % p, 1, [3]int{q, 1, 1}, [3]int{p}}
	assert.False(t, Disjoint(&a, &b))
}

func TestExtentIsThatOfTheSortedAddresses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		addresses := rapid.SliceOfN(rapid.IntRange(-20, 20), 2, 12).Draw(t, "addresses")
		low, high, gap := NewMembers(addresses).Extent()
		slices.Sort(addresses)
		var gaps []int
		for i, address := range addresses[1:] {
			gaps = append(gaps, address-addresses[i])
		}
		require.Equal(t, [3]int{addresses[0], slices.Max(addresses), slices.Min(gaps)}, [3]int{low, high, gap})
	})
}

func TestEvenlySpacedMembersAreOneRun(t *testing.T) {
	addresses := []int{300, 100, 400, 200, 1000}
	assert.Equal(t, Members{{100, 4, 100}, {1000, 1, 0}}, NewMembers(addresses))
	assert.Equal(t, []int{300, 100, 400, 200, 1000}, addresses)
	assert.Equal(t, []int{5, 6, 7}, bytesOf(Contiguous(5, 3)))
}
