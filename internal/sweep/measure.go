package sweep

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vkblas/vkblas/internal/harness"
)

// replayLength is how many calls a recording holds.
const replayLength = 10

// timing is the outcome of a measurement. After a wrong result it has both a time and an error.
type timing struct {
	us  float64
	err error
}

func measure(ctx context.Context, l harness.Library, p problem, length time.Duration) (t timing) {
	var ordinaryErr error
	if ordinary := p; p.zeros {
		// On zeros, a call in place that did nothing would pass.
		ordinary.zeros = false
		ordinaryErr = runOnce(l, ordinary)
	}
	b, err := harness.Generate(p.timedCase()).Bind(l)
	if err != nil {
		return timing{err: err}
	}
	median := func() (err error) {
		t.us, err = b.Median(ctx, length)
		return err
	}
	switch p.method {
	case replayed:
		t.err = timeReplay(l, b, median)
		t.us /= replayLength
	case queuing:
		_, t.err = b.Timed(func() (err error) {
			t.us, err = timeQueuing(ctx, l, b)
			return err
		})
	case memcpy, upload, download:
		t.err = timeTransfer(l, b, p.method, median)
	default:
		_, t.err = b.Timed(median)
	}
	if t.err = cmp.Or(ordinaryErr, t.err); t.err != nil && !errors.Is(t.err, harness.ErrWrong) {
		t.us = 0
	}
	return t
}

// measureRoof borrows a small problem for its timer. The roof's own result is judged by the kernel's test.
func measureRoof(ctx context.Context, l *harness.Ours, p problem, size int, length time.Duration) (t timing) {
	b, err := harness.Generate(p.toCase()).Bind(l)
	if t.err = err; err == nil {
		t.err = b.Run() // which refuses a type that the device lacks
	}
	if t.err == nil {
		b.Run = func() error { return l.Handle.RunJob(p.roofJob(size)) }
		if t.err = b.Run(); t.err == nil {
			t.us, t.err = b.Median(ctx, length)
		}
	}
	return t
}

func runOnce(l harness.Library, p problem) error {
	b, err := harness.Generate(p.toCase()).Bind(l)
	if err == nil {
		err = b.Run()
	}
	if err == nil {
		_, err = b.Verify()
	}
	return err
}

// timeReplay judges one call, and then holds a replay to the bytes that its calls leave when they are queued.
func timeReplay(l harness.Library, b *harness.Bound, median func() error) error {
	one := b.Run
	calls := func() (err error) {
		for range replayLength {
			err = cmp.Or(err, one())
		}
		return err
	}
	if _, err := b.Timed(func() error { return nil }); err != nil {
		return err
	}
	replay, free, err := l.Record(calls)
	if err != nil {
		return err
	}
	queued, queuedErr := b.LeftBy(calls)
	replayed, err := b.LeftBy(replay)
	if b.Run, err = replay, cmp.Or(queuedErr, err); err == nil && !bytes.Equal(queued, replayed) {
		err = fmt.Errorf("a replay differs from its calls: %w", harness.ErrWrong)
	}
	return errors.Join(err, median(), free())
}

// timeTransfer does a copy's work in another way, and so is judged as that copy.
func timeTransfer(l harness.Library, b *harness.Bound, m method, median func() error) (err error) {
	x, y, size := b.Operand(0).At(0), b.Operand(1).At(0), b.Operand(0).Size
	if m == memcpy {
		b.Run = func() error { return l.Copy(y, x, size) }
		_, err = b.Timed(median)
		return err
	}
	host := make([]byte, size)
	down, up := func() error { return l.Read(x, host) }, func() error { return l.Write(y, host) }
	if m == upload {
		b.Run = up
		err = cmp.Or(down(), median())
	} else {
		b.Run = down
		err = cmp.Or(median(), up())
	}
	if err == nil {
		_, err = b.Verify()
	}
	return err
}
