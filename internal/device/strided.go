package device

import (
	"cmp"
	"context"

	"github.com/vkblas/vkblas/internal/status"
)

// Strided is one of rocBLAS's set_ and get_ transfers.
type Strided struct {
	// ToHost makes it a get_.
	ToHost bool
	// A vector has Cols elements, and no use for Rows.
	Vector                  bool
	Rows, Cols, ElementSize int
	Device                  Span
	Host                    []byte
	// The steps are increments or leading dimensions, in elements.
	DeviceStep, HostStep int
}

// Bytes is how much memory the transfer spans with the given step, or 0 if its sizes are empty or invalid.
func (s *Strided) Bytes(step int) int {
	if s.rows() <= 0 || s.Cols <= 0 || s.checkSizes() != nil {
		return 0
	}
	return Times(Plus(Times(s.Cols-1, step), s.rows()), s.ElementSize)
}

func (s *Strided) rows() int {
	if s.Vector {
		return 1
	}
	return s.Rows
}

func (s *Strided) checkSizes() error {
	least := min(s.HostStep, s.DeviceStep)
	switch {
	case s.ElementSize <= 0:
		return status.Because(status.InvalidSize, "element size %d <= 0", s.ElementSize)
	case s.Vector && s.Cols < 0:
		return status.Because(status.InvalidSize, "n %d < 0", s.Cols)
	case s.Vector && least <= 0:
		return status.Because(status.InvalidSize, "increment %d <= 0", least)
	case s.rows() < 0 || s.Cols < 0:
		return status.Because(status.InvalidSize, "a matrix of %d by %d", s.Rows, s.Cols)
	case least < s.rows():
		return status.Because(status.InvalidSize, "leading dimension %d < rows %d", least, s.Rows)
	}
	return nil
}

// Name is rocBLAS's, such as "set_vector".
func (s *Strided) Name() string {
	return map[bool]string{false: "set_", true: "get_"}[s.ToHost] + map[bool]string{false: "matrix", true: "vector"}[s.Vector]
}

// Transfer copies between host and device, in order with all queued work.
func (d *Device) Transfer(ctx context.Context, s *Strided) error {
	if s.rows() == 0 || s.Cols == 0 {
		return nil
	}
	if err := s.checkSizes(); err != nil {
		return err
	}
	const name = "the device operand"
	if s.Host == nil {
		return status.Because(status.InvalidPointer, "the host operand is null")
	}
	if _, err := s.Device.Claim(name, d); err != nil {
		return err
	}
	size := s.ElementSize
	if err := cmp.Or(
		LongEnough(name, s.Device.size/size, elements(s.Bytes(s.DeviceStep), size)),
		LongEnough("the host operand", len(s.Host)/size, elements(s.Bytes(s.HostStep), size)),
	); err != nil {
		return err
	}
	all := Runs{Span: s.Device, Host: s.Host, Width: s.rows() * size, Count: s.Cols}
	if s.Cols > 1 {
		all.DevicePitch, all.HostPitch = s.DeviceStep*size, s.HostStep*size
	}
	if s.ToHost {
		return d.Read(ctx, name, all)
	}
	return d.Write(ctx, name, all)
}

// elements divides a length that may have saturated.
func elements(bytes, size int) int {
	if bytes == MaxLength {
		return MaxLength
	}
	return bytes / size
}
