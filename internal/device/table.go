package device

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"sort"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/vkblas/vkblas/internal/overlap"
	"github.com/vkblas/vkblas/internal/status"
)

// Table is rocBLAS's array of device pointers. It learns all it can about its
// members once, so that a call's checks need not visit them.
type Table struct {
	*membership
	// pointers is the array on the device.
	pointers  Span
	addresses []int
	// shorter lists the members that are shorter than all before them.
	shorter     []memberSize
	addressBits uint64
	// buffers keeps the members from the garbage collector.
	buffers []*buffer
	sorted  overlap.Members
	// low and high bound the members' addresses, and no two are closer than gap.
	low, high, gap int

	mu     sync.Mutex
	proofs map[proof]bool
}

type memberSize struct{ member, bytes int }

// membership is what the members' allocations know of a table.
type membership struct {
	firstFreed  atomic.Int64
	device      *Device
	allocations []*allocation
}

// NewTable uploads the addresses of count members.
func (d *Device) NewTable(ctx context.Context, count int, member func(i int) Span) (*Table, error) {
	t := &Table{membership: &membership{device: d}, addresses: make([]int, count)}
	t.firstFreed.Store(math.MaxInt64)
	firstMember := map[*buffer]int{}
	var previous *buffer
	for i := range count {
		s := member(i)
		// Neighbours mostly share their buffer.
		if previous == nil || s.buffer != previous {
			if _, seen := firstMember[s.buffer]; !seen {
				if _, err := s.Claim(fmt.Sprintf("member %d", i), d); err != nil {
					return nil, err
				}
				firstMember[s.buffer] = i
			}
			previous = s.buffer
		}
		if i == 0 || s.size < t.shorter[len(t.shorter)-1].bytes {
			t.shorter = append(t.shorter, memberSize{i, s.size})
		}
		t.addresses[i], t.addressBits = int(s.Address()), t.addressBits|s.Address()
	}
	var err error
	if t.pointers, err = d.Upload(ctx, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(t.addresses))), 8*count)); err != nil {
		return nil, err
	}
	t.sorted = overlap.NewMembers(t.addresses)
	t.low, t.high, t.gap = t.sorted.Extent()
	t.join(firstMember)
	runtime.AddCleanup(t, (*membership).leave, t.membership)
	return t, nil
}

// join asks the members' allocations to report their freeing.
func (t *Table) join(firstMember map[*buffer]int) {
	t.device.mu.Lock()
	defer t.device.mu.Unlock()
	for b, member := range firstMember {
		if b.freed.Load() {
			t.firstFreed.Store(min(t.firstFreed.Load(), int64(member)))
		}
		if b.tables == nil {
			b.tables = map[*membership]int{}
		}
		b.tables[t.membership] = member
		t.buffers, t.allocations = append(t.buffers, b), append(t.allocations, b.allocation)
	}
}

func (m *membership) leave() {
	m.device.mu.Lock()
	defer m.device.mu.Unlock()
	for _, a := range m.allocations {
		delete(a.tables, m)
	}
}

// Len is the number of members, 0 for a nil table.
func (t *Table) Len() int {
	if t == nil {
		return 0
	}
	return len(t.addresses)
}

// Address is that of the array on the device.
func (t *Table) Address() uint64 { return t.pointers.Address() }

// AddressBits is the OR of the members' addresses.
func (t *Table) AddressBits() uint64 { return t.addressBits }

// Claim checks that the first count members are live memory of d, each with room for length elements.
func (t *Table) Claim(name string, d *Device, count, length, elementSize int) (Use, error) {
	u := Use{Name: name, buffer: t.pointers.buffer, table: t, count: count}
	if err := u.check(d); err != nil {
		return u, err
	}
	if t.Len() < count {
		return u, status.Because(status.InvalidSize, "%s has %d members, and the batch count is %d", name, t.Len(), count)
	}
	short := sort.Search(len(t.shorter), func(i int) bool { return t.shorter[i].bytes/elementSize < length })
	if short < len(t.shorter) && t.shorter[short].member < count {
		return u, status.Because(LongEnough(name, t.shorter[short].bytes/elementSize, length), "member %d", t.shorter[short].member)
	}
	return u, nil
}

// Free releases the array, not its members. A nil table needs no freeing.
func (t *Table) Free() error {
	if t == nil {
		return nil
	}
	// Only once no call can use the table may it stop hearing of freed members.
	defer t.leave()
	return t.pointers.Free()
}

// members returns the first count members, sorted.
func (t *Table) members(count int) overlap.Members {
	if count == len(t.addresses) {
		return t.sorted
	}
	return overlap.NewMembers(t.addresses[:count])
}

// proof is a question about a table's members in some shape: do they miss each
// other, or another operand? It holds no pointer that would keep members alive.
type proof struct {
	shape, otherShape overlap.Region
	otherTable        *membership
	count             int
	inPlace           bool
}

// remember answers a question once: the answer can take a visit to every member.
func (t *Table) remember(question proof, answer func() bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	known, ok := t.proofs[question]
	if !ok {
		const kept = 256
		if len(t.proofs) == 0 || len(t.proofs) == kept {
			t.proofs = map[proof]bool{}
		}
		known = answer()
		t.proofs[question] = known
	}
	return known
}
