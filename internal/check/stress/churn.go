package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
)

// buffer is device memory, with what it must hold.
type buffer struct {
	span device.Span
	want []byte
}

func (b buffer) verify(name string) error {
	got := make([]byte, len(b.want))
	if err := b.span.Read(context.Background(), got, 1); err != nil {
		return err
	}
	if !bytes.Equal(got, b.want) {
		return fmt.Errorf("%w: %s, of %d bytes, does not hold what it should", harness.ErrWrong, name, len(got))
	}
	return nil
}

// churn allocates buffers, and frees others while a copy from them is still queued.
func churn(h *engine.Handle, choose harness.Chooser) (err error) {
	var kept []buffer
	defer func() {
		for _, b := range kept {
			err = errors.Join(err, b.span.Free())
		}
	}()
	for range 1 + choose(24) {
		b := buffer{want: make([]byte, 1+choose(1<<choose(20)))}
		if b.span, err = h.Alloc(len(b.want), 1); err != nil {
			return err
		}
		kept = append(kept, b)
		// The others must stay zeros, whatever their memory held before.
		if choose(3) > 0 {
			if err := fillThroughCopy(h, b, choose); err != nil {
				return err
			}
		}
	}
	for _, b := range kept {
		if err := b.verify("a new buffer"); err != nil {
			return err
		}
	}
	return nil
}

func fillThroughCopy(h *engine.Handle, b buffer, choose harness.Chooser) error {
	_, _ = rand.NewChaCha8([32]byte{byte(choose(256)), byte(choose(256))}).Read(b.want) // it cannot fail
	source, err := h.Upload(b.want)
	if err != nil {
		return err
	}
	return errors.Join(h.Copy(b.span, source), source.Free())
}
