package main

import (
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/nulldevice"
	"github.com/vkblas/vkblas/internal/radeon/machine"
	"github.com/vkblas/vkblas/internal/routine"
)

// operandBytes is well above what the counts take to stay in the cache.
const operandBytes = 1 << 20

// counted returns a signature at unit stride, as one long problem and as a batch of short ones.
func counted(c harness.Case) []harness.Case {
	elements := operandBytes / c.Type().Size()
	const shortVector, shortSide, longRows = 256, 32, 512
	long, short := c.Ints, c.Ints
	switch {
	case c.Routine.Has(routine.M):
		long.M, long.N, short.M, short.N = longRows, elements/longRows, shortSide, shortSide
	case c.Routine.Has(routine.N):
		long.N, short.M, short.N = elements, 1, shortVector
	default:
		return nil
	}
	long.Batch, short.Batch = 1, elements/short.M/short.N
	return []harness.Case{harness.NewCase(c.Signature, c.Form, long), harness.NewCase(c.Signature, c.Form, short)}
}

type measurement struct {
	machine.Counts
	bytes float64
}

func (s *session) measure(c harness.Case) (m measurement, err error) {
	s.card.Prepare(s.seed, false)
	_, err = harness.Execute(s.handle, c, func(call *routine.Call) error {
		arrays, others := call.Bytes()
		m.bytes = arrays + others
		return s.handle.Run(call)
	})
	m.Counts = s.card.Counts()
	return m, errors.Join(err, s.card.Fault())
}

func (s *session) count(family nulldevice.Family) error {
	plans, err := s.plans()
	if err != nil {
		return err
	}
	s.card.CountTraffic(true)
	defer s.card.CountTraffic(false)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	for _, signature := range plans[0].Digested {
		for _, c := range counted(signature) {
			m, err := s.measure(c)
			if err != nil {
				return err
			}
			fmt.Fprintf(table, "%v\t%.3f\t%.2f\t%.1f\t%.1f\t%v\t%v\n", c, float64(m.Moved)/m.bytes, float64(m.Requested)/m.bytes, float64(m.Vector)/m.bytes, float64(m.Slots)/m.bytes, m.Shared, m.MainLoop)
		}
	}
	return nil
}
