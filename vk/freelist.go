package vk

import "math/bits"

// freeList finds room in blocks and joins neighbouring gaps, in constant time.
type freeList struct {
	// bins[k] holds the gaps of 2^k bytes up to twice that.
	bins           [bits.UintSize][]*gap
	byStart, byEnd map[place]*gap
}

type place struct {
	block  *block
	offset int
}

type gap struct {
	Region
	slot int // in its bin
}

func newFreeList() freeList {
	return freeList{byStart: map[place]*gap{}, byEnd: map[place]*gap{}}
}

func binOf(size int) int { return bits.Len(uint(size)) - 1 }

// take cuts size bytes from a gap.
func (f *freeList) take(size int) (Region, bool) {
	// Only in the first bin can a gap be too small; look at a few, not at all.
	const tries = 8
	for _, bin := range f.bins[binOf(size):] {
		for i := len(bin) - 1; i >= max(0, len(bin)-tries); i-- {
			found := bin[i].Region
			if found.size < size {
				continue
			}
			f.remove(bin[i])
			if found.size > size {
				f.insert(found.Slice(size, found.size-size))
			}
			found.block.inUse += size
			return found.Slice(0, size), true
		}
	}
	return Region{}, false
}

// give returns what take handed out.
func (f *freeList) give(r Region) {
	r.block.inUse -= r.size
	if before, ok := f.byEnd[place{r.block, r.offset}]; ok {
		f.remove(before)
		r.offset, r.size = before.offset, before.size+r.size
	}
	if after, ok := f.byStart[place{r.block, r.offset + r.size}]; ok {
		f.remove(after)
		r.size += after.size
	}
	f.insert(r)
}

// add offers a new block.
func (f *freeList) add(b *block) { f.insert(Region{b, 0, b.size}) }

// withdraw removes a block that has nothing handed out.
func (f *freeList) withdraw(b *block) { f.remove(f.byStart[place{b, 0}]) }

func (f *freeList) insert(r Region) {
	bin := &f.bins[binOf(r.size)]
	g := &gap{r, len(*bin)}
	*bin = append(*bin, g)
	f.byStart[place{r.block, r.offset}], f.byEnd[place{r.block, r.offset + r.size}] = g, g
}

func (f *freeList) remove(g *gap) {
	bin := &f.bins[binOf(g.size)]
	last := (*bin)[len(*bin)-1]
	(*bin)[g.slot], last.slot = last, g.slot
	*bin = (*bin)[:len(*bin)-1]
	delete(f.byStart, place{g.block, g.offset})
	delete(f.byEnd, place{g.block, g.offset + g.size})
}
