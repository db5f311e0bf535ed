package core

import "cmp"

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
	return times(plus(times(s.Cols-1, step), s.rows()), s.ElementSize)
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
		return because(InvalidSize, "element size %d <= 0", s.ElementSize)
	case s.Vector && s.Cols < 0:
		return because(InvalidSize, "n %d < 0", s.Cols)
	case s.Vector && least <= 0:
		return because(InvalidSize, "increment %d <= 0", least)
	case s.rows() < 0 || s.Cols < 0:
		return because(InvalidSize, "a matrix of %d by %d", s.Rows, s.Cols)
	case least < s.rows():
		return because(InvalidSize, "leading dimension %d < rows %d", least, s.Rows)
	}
	return nil
}

// Transfer copies between host and device, in order with all queued work.
func (h *Handle) Transfer(s Strided) error {
	verb, noun := "set_", "matrix"
	if s.ToHost {
		verb = "get_"
	}
	if s.Vector {
		noun = "vector"
	}
	return h.finish(verb+noun, h.transfer(&s))
}

func (h *Handle) transfer(s *Strided) error {
	if err := h.usable(); err != nil || h.query != nil || s.rows() == 0 || s.Cols == 0 {
		return err
	}
	if err := s.checkSizes(); err != nil {
		return err
	}
	const name = "the device operand"
	if s.Host == nil {
		return because(InvalidPointer, "the host operand is null")
	}
	if _, err := s.Device.claim(name, h.device); err != nil {
		return err
	}
	if h.recorder != nil {
		return because(InvalidValue, "a transfer to or from the host cannot be recorded")
	}
	size := s.ElementSize
	if err := cmp.Or(
		longEnough(name, s.Device.size/size, elements(s.Bytes(s.DeviceStep), size)),
		longEnough("the host operand", len(s.Host)/size, elements(s.Bytes(s.HostStep), size)),
	); err != nil {
		return err
	}
	all := runs{span: s.Device, host: s.Host, width: s.rows() * size, count: s.Cols}
	if s.Cols > 1 {
		all.devicePitch, all.hostPitch = s.DeviceStep*size, s.HostStep*size
	}
	if s.ToHost {
		return h.device.download(h.ctx, name, all)
	}
	return h.device.upload(h.ctx, name, all)
}

// elements divides a length that may have saturated.
func elements(bytes, size int) int {
	if bytes == maxLength {
		return maxLength
	}
	return bytes / size
}
