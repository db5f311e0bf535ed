package kernel

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// cacheBytes is the most that a job touches and still runs forwards every time.
// Below it, turning round cost an H200 up to 4%.
const cacheBytes = 48 << 20

// direction runs large jobs forwards and backwards in turn. Each then starts
// where the last one ended, on memory that is still in the device's cache.
// The slabs of a long batch keep their order.
func (l *Launcher) direction(bytes int) Flags {
	if bytes <= min(cacheBytes, l.maxCost) {
		return 0
	}
	l.backwards = !l.backwards
	return flagBackwards.If(l.backwards)
}

// pieces is together, for a job that may run backwards.
func (f Flags) pieces(commands []vk.Command, first int) []vk.Command {
	if f&flagBackwards != 0 {
		slices.Reverse(commands[first:])
	}
	return together(commands, first)
}

// bytes counts the distinct elements that a block of dims takes from o.
func (o *Operand) bytes(dims [3]int, t dtype.Type) int {
	total := t.Size()
	for d, dim := range dims {
		if o.Steps[d] != 0 || d == 2 && o.Table {
			total *= dim
		}
	}
	return total
}
