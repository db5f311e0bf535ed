package device

import (
	"slices"

	"github.com/vkblas/vkblas/vk"
)

// Extent is the device addresses from Low up to High. Those with the top bit set are negative, and no buffer spans the gap.
type Extent struct {
	Low, High int
	Written   bool
}

func extentAt(address uint64, size int, written bool) Extent {
	return Extent{int(address), int(address) + size, written}
}

// AppendExtents adds all of the area with any gaps in it, and its table: once freed, that may be the next call's output.
func (a *Area) AppendExtents(extents []Extent, written bool) []Extent {
	if a.Table != nil {
		extents = append(extents, extentAt(a.Table.Address(), a.Table.pointers.size, false))
	}
	low, high := a.bounds()
	return append(extents, Extent{low, high, written})
}

// window is the memory that the commands since the last barrier touch. Empty means any memory.
// A barrier takes longer than a small call, and on RADV it also empties the L2 cache.
type window []Extent

// widestWindow bounds the search that each call makes. A barrier for every few dozen calls costs little.
const widestWindow = 96

// admit drops the barrier before a task's commands if they need none. The task touches those extents, or
// with none any memory, and besides writes its workspace.
func (w *window) admit(commands []vk.Command, touches []Extent, workspace Extent) {
	if len(commands) == 0 {
		return
	}
	overlaps := len(touches) > 0 && len(*w) > 0 && len(*w) < widestWindow && !w.meets(workspace) && !slices.ContainsFunc(touches, w.meets)
	commands[0].Concurrent = overlaps
	for i := 1; overlaps && i < len(commands); i++ {
		overlaps = commands[i].Concurrent
	}
	if !overlaps {
		*w = (*w)[:0]
	}
	if *w = append(*w, touches...); len(touches) > 0 && workspace.Low < workspace.High {
		*w = append(*w, workspace)
	}
}

// meets reports whether e shares a byte with the window, which one of the two writes.
func (w *window) meets(e Extent) bool {
	for _, other := range *w {
		if e.Low < other.High && other.Low < e.High && (e.Written || other.Written) {
			return true
		}
	}
	return false
}
