package capi

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// goProcess has Go's own fault handlers.
type goProcess struct{}

func (goProcess) Environ() []string              { return os.Environ() }
func (goProcess) CatchFaults()                   {}
func (goProcess) IsSurelyReadable(int, int) bool { return false }

func numberOf(name string) int {
	for number, e := range Entries {
		if e.Name == name {
			return number
		}
	}
	panic("no entry is named " + name)
}

func TestAPanicBecomesAStatus(t *testing.T) {
	l := &Library{Process: goProcess{}}
	got, message := l.Call(numberOf("rocblas_sdot"), nil)
	assert.Equal(t, int(status.InternalError), got)
	assert.Contains(t, message, "rocblas_sdot: runtime error: index out of range")
}

func TestAllocationsAreFoundByEveryByteAndNoOther(t *testing.T) {
	h, err := engine.NewBare()
	require.NoError(t, err)
	defer h.Close()
	block, err := h.Alloc(1<<12, 1)
	require.NoError(t, err)

	rapid.Check(t, func(t *rapid.T) {
		// Cut the block into neighbours of any size and alignment, and free some.
		var table allocations
		owners := make([]device.Span, block.Size())
		for from := 0; from < block.Size(); {
			to := min(from+rapid.IntRange(1, 600).Draw(t, "size"), block.Size())
			s := block.Slice(from, to, 1)
			table.add(s, s.Address())
			table.find(s.Address()) // which remembers it
			if rapid.Bool().Draw(t, "freed") {
				_, err := table.remove(s.Address(), "")
				require.NoError(t, err)
				s = device.Span{}
			}
			for ; from < to; from++ {
				owners[from] = s
			}
		}
		for offset, owner := range owners {
			if s, found := table.find(block.Address() + uint64(offset)); found == owner.IsNull() || found && s.Span != owner {
				t.Fatalf("byte %d is found in %v", offset, s)
			}
		}
	})
}
