package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestFiltersMatchGonumsAndFindTheVelocities(t *testing.T) {
	h, err := blas.New()
	require.NoError(t, err)
	defer h.Close()

	s := newScene(300)
	filters, _, err := track(h, s)
	require.NoError(t, err)
	assert.InDeltaSlice(t, trackWithGonum(s), filters, 1e-3)
	assert.Less(t, s.velocityError(filters), 0.04)
}

func TestProgramRuns(t *testing.T) { require.NoError(t, run()) }
