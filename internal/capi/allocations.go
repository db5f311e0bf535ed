package capi

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/status"
)

// allocation is memory, and the address by which the program knows it.
type allocation struct {
	device.Span
	start   uint64
	removed atomic.Bool
}

func (a *allocation) holds(address uint64) bool {
	return a != nil && address-a.start < uint64(a.Size())
}

func (a *allocation) class() int { return bits.Len(uint(a.Size())) - 1 }

// allocations finds the live allocation that holds an address, in a time that does not grow with their number.
// Class k holds the sizes from 2^k up to 2^(k+1), by address>>k, which no two of them share.
type allocations struct {
	mu      sync.RWMutex
	classes []map[uint64]*allocation
	count   int
	// recent holds what was last found, by a hash of the address. A program passes the same few again and again.
	recent [256]atomic.Pointer[allocation]
}

func (a *allocations) add(s device.Span, start uint64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	added := &allocation{Span: s, start: start}
	k := added.class()
	for len(a.classes) <= k {
		a.classes = append(a.classes, map[uint64]*allocation{})
	}
	a.classes[k][start>>k] = added
	a.count++
}

// remove forgets the allocation that starts at address. The table holds those of the calls named in source.
func (a *allocations) remove(address uint64, source string) (device.Span, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s, found := a.search(address)
	switch {
	case !found:
		return device.Span{}, fail(status.InvalidPointer, "%#x is not from %s, or was already freed", address, source)
	case s.start != address:
		return device.Span{}, fail(status.InvalidPointer, "%#x is %d bytes past the start of its allocation", address, address-s.start)
	}
	delete(a.classes[s.class()], address>>s.class())
	s.removed.Store(true)
	a.count--
	return s.Span, nil
}

// removeAll returns what it forgets.
func (a *allocations) removeAll() (all []*allocation) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, class := range a.classes {
		for _, s := range class {
			s.removed.Store(true)
			all = append(all, s)
		}
	}
	a.classes, a.count = nil, 0
	return all
}

func (a *allocations) isEmpty() bool {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.count == 0
}

func (a *allocations) find(address uint64) (*allocation, bool) {
	const golden = 0x9e3779b97f4a7c15
	recent := &a.recent[address*golden>>56]
	if s := recent.Load(); s.holds(address) && !s.removed.Load() {
		return s, true
	}
	a.mu.RLock()
	defer a.mu.RUnlock()
	s, found := a.search(address)
	if found {
		recent.Store(s)
	}
	return s, found
}

func (a *allocations) search(address uint64) (*allocation, bool) {
	for k, class := range a.classes {
		if len(class) == 0 {
			continue
		}
		for back := range uint64(3) {
			if s := class[address>>k-back]; s.holds(address) {
				return s, true
			}
		}
	}
	return nil, false
}
