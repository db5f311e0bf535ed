package vk

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func (f *freeList) gaps() (gaps []Region) {
	for _, g := range slices.Concat(f.bins[:]...) {
		gaps = append(gaps, g.Region)
	}
	return gaps
}

// unusedRuns lists the longest runs of bytes that nobody holds.
func unusedRuns(held map[*block][]bool) (runs []Region) {
	for b, bytes := range held {
		for i, used := range bytes {
			switch {
			case used:
			case i > 0 && !bytes[i-1]:
				runs[len(runs)-1].size++
			default:
				runs = append(runs, Region{b, i, 1})
			}
		}
	}
	return runs
}

func TestFreeListAgreesWithAByteMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list, held := newFreeList(), map[*block][]bool{}
		for _, size := range rapid.SliceOfN(rapid.IntRange(1, 300), 1, 3).Draw(t, "blocks") {
			b := &block{size: size}
			held[b] = make([]bool, size)
			list.add(b)
		}
		mark := func(r Region, used bool) {
			bytes := held[r.block][r.offset : r.offset+r.size]
			require.NotContains(t, bytes, used)
			copy(bytes, slices.Repeat([]bool{used}, r.size))
		}
		var taken []Region
		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				size := rapid.IntRange(1, 100).Draw(t, "size")
				r, ok := list.take(size)
				if !ok {
					require.False(t, slices.ContainsFunc(unusedRuns(held), func(run Region) bool { return run.size >= 2*size }))
					return
				}
				require.Equal(t, size, r.size)
				mark(r, true)
				taken = append(taken, r)
			},
			"give": func(t *rapid.T) {
				if len(taken) == 0 {
					t.Skip("nothing to give")
				}
				i := rapid.IntRange(0, len(taken)-1).Draw(t, "which")
				list.give(taken[i])
				mark(taken[i], false)
				taken = slices.Delete(taken, i, i+1)
			},
			"": func(t *rapid.T) {
				runs := unusedRuns(held)
				require.Len(t, list.gaps(), len(runs))
				require.Len(t, list.byStart, len(runs))
				require.Len(t, list.byEnd, len(runs))
				unused := map[*block]int{}
				for _, run := range runs {
					require.True(t, slices.Contains(list.gaps(), run))
					unused[run.block] += run.size
				}
				for b := range held {
					require.Equal(t, b.size-unused[b], b.inUse)
				}
			},
		})
	})
}
