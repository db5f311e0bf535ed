package kernel

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

func TestTuningIsKeptUnlessItIsStaleOrDamaged(t *testing.T) {
	cache := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	r := newRig(t, 0, Options{})
	trial := r.Trials()[0]
	winner := trial.Tiles[len(trial.Tiles)-1]
	require.NotEqual(t, trial.InUse, winner)
	require.Error(t, r.SaveTuning(Tuning{trial.Name: tile(3, 3, 3, 1, 1)}))
	require.NoError(t, r.SaveTuning(Tuning{trial.Name: winner}))

	inUse := func(l *Launcher) Tile {
		job := denseGemm(trial.Input, trial.Output, 8192, 8192, 4096, 1)
		e := l.estimator(nil, new(job.product()), false, job.K, 1)
		return e.cover(job.M, job.N).tiles[0]
	}
	reopened := func() *Launcher {
		l, err := New(r.device, Options{})
		require.NoError(t, err)
		return l
	}
	assert.Equal(t, winner, inUse(r.Launcher))
	assert.Equal(t, winner, inUse(reopened()))

	path, err := r.TuningPath()
	require.NoError(t, err)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for fault, changed := range map[string]string{
		"cut short":       string(text[:len(text)/2]),
		"other kernels":   strings.Replace(string(text), kernelsDigest(), "0", 1),
		"an unknown tile": strings.Replace(string(text), `"PartM": `, `"PartM": 1`, 1),
	} {
		require.NoError(t, os.WriteFile(path, []byte(changed), 0o600))
		assert.Equal(t, trial.InUse, inUse(reopened()), fault)
	}
	r.Driver += " and a bit"
	other, err := r.TuningPath()
	require.NoError(t, err)
	assert.NotEqual(t, path, other)
}

func TestEveryCandidateTileFollowsTheModel(t *testing.T) {
	r := newRig(t, 0, Options{})
	trials := r.Trials()
	if r.Kind == vk.CPU {
		trials = []Trial{{Input: dtype.F32, Output: dtype.F32, Tiles: trials[0].Tiles[1 : 2+oneIf(!testing.Short())]}}
	}
	for _, trial := range trials {
		for _, tile := range trial.Tiles {
			job := Gemm{Input: trial.Input, Output: trial.Output, Tile: tile}
			r.checkVaried(t, job.sized(tile.M+16, tile.N+16, 48+tile.K, 1), true, 0)
			r.checkVaried(t, job.sized(tile.M+1, tile.N-1, 47+tile.K, 1), false, 3)
		}
	}
}
