package stress

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestAChainShowsOneCallTooMany(t *testing.T) {
	h, err := engine.New(engine.Config{})
	require.NoError(t, err)
	defer h.Close()
	for seed := range uint64(4) {
		require.NoError(t, queuedChain(h, rand.New(rand.NewPCG(seed, 0)).IntN))
		err := runChain(h, rand.New(rand.NewPCG(seed, 0)).IntN, func(c chain, links int) error {
			require.NoError(t, h.Run(c.call(routine.Axpy, []float32{0x1p-10}, c.part(0), c.part(1))))
			return repeat(links, func() error { return c.link(h) })
		})
		assert.ErrorIs(t, err, harness.ErrWrong)
	}
}
