package kernel

import (
	"errors"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/vk"
)

// numbered is a job of one command, whose cost is its number. It fails if that is negative.
type numbered int

var errNegative = errors.New("a negative job")

func (numbered) Workspace(*Launcher) int { return 0 }

func (n numbered) Append(_ *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	if n < 0 {
		return nil, errNegative
	}
	return append(commands, vk.Command{Cost: int(n)}), nil
}

func TestConcurrentPlanningKeepsTheOrderAndTheBarriers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	var jobs []Job
	want := []vk.Command{{}}
	for n := 1; n < 1000; n++ {
		job, waits := Job(numbered(n)), n%3 == 1
		if !waits {
			job = beside{job}
		}
		jobs, want = append(jobs, job), append(want, vk.Command{Cost: n, Concurrent: !waits})
	}
	commands, err := InOrder(jobs...).Append(nil, []vk.Command{{}}, 0)
	require.NoError(t, err)
	assert.Equal(t, want, commands)

	jobs[700] = numbered(-1)
	_, err = InOrder(jobs...).Append(nil, nil, 0)
	assert.ErrorIs(t, err, errNegative)
}
