package tune

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/kernel"
)

func TestOnlyAClearlyFasterTileWins(t *testing.T) {
	inUse, other := kernel.Tile{M: 64}, kernel.Tile{M: 128}
	for speed, want := range map[float64]kernel.Tile{90: inUse, 101: inUse, 103: other} {
		assert.Equal(t, want, winner([]Timing{{other, speed}, {inUse, 100}}, inUse).Tile, speed)
	}
}
