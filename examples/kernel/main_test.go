package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestThePlantedElementsAreFound(t *testing.T) {
	x, nonzeros, err := run()
	require.NoError(t, err)
	assert.EqualValues(t, len(planted), nonzeros)
	for i, value := range x {
		assert.InDelta(t, planted[i], value, 0.05, i)
	}
}
