package device

import (
	"math/bits"

	"github.com/vkblas/vkblas/internal/status"
)

// MaxLength is where lengths saturate. No memory is that long, and no element size makes it wrap.
const MaxLength = 1 << 56

// Times multiplies lengths, which are not negative, and saturates.
func Times(a, b int) int {
	high, low := bits.Mul64(uint64(a), uint64(b))
	if high != 0 || low > MaxLength {
		return MaxLength
	}
	return int(low)
}

// Plus adds lengths likewise.
func Plus(a, b int) int { return min(min(a, MaxLength)+min(b, MaxLength), MaxLength) }

// LongEnough compares counts of elements.
func LongEnough(name string, has, needs int) error {
	switch {
	case has >= needs:
		return nil
	case needs == MaxLength:
		return status.Because(status.InvalidSize, "%s has %d elements, and the call needs more than any memory holds", name, has)
	default:
		return status.Because(status.InvalidSize, "%s has %d elements, and the call needs %d", name, has, needs)
	}
}
