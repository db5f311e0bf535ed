package capi

import (
	"math/bits"
	"sync"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/status"
)

// allocations finds the live allocation that holds an address, in a time that does not grow with their number.
// Class k holds the sizes from 2^k up to 2^(k+1), by address>>k, which no two of them share.
type allocations struct {
	mu      sync.RWMutex
	classes []map[uint64]device.Span
}

func classOf(s device.Span) int { return bits.Len(uint(s.Size())) - 1 }

func (a *allocations) add(s device.Span) {
	a.mu.Lock()
	defer a.mu.Unlock()
	k := classOf(s)
	for len(a.classes) <= k {
		a.classes = append(a.classes, map[uint64]device.Span{})
	}
	a.classes[k][s.Address()>>k] = s
}

// remove forgets the allocation that starts at address.
func (a *allocations) remove(address uint64) (device.Span, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s, found := a.search(address)
	switch {
	case !found:
		return s, fail(status.InvalidPointer, "%#x is not from vkblas_malloc, or was already freed", address)
	case s.Address() != address:
		return s, fail(status.InvalidPointer, "%#x is %d bytes past the start of its allocation", address, address-s.Address())
	}
	k := classOf(s)
	delete(a.classes[k], address>>k)
	return s, nil
}

func (a *allocations) find(address uint64) (device.Span, bool) {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.search(address)
}

func (a *allocations) search(address uint64) (device.Span, bool) {
	for k, class := range a.classes {
		if len(class) == 0 {
			continue
		}
		for back := range uint64(3) {
			if s := class[address>>k-back]; address-s.Address() < uint64(s.Size()) {
				return s, true
			}
		}
	}
	return device.Span{}, false
}
