package capi

import (
	"cmp"
	"slices"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

// The kinds of copy, with HIP's numbers.
const (
	hostToHost = iota
	hostToDevice
	deviceToHost
	deviceToDevice
	byAddress
	// withoutKernels only asks HIP for another engine.
	withoutKernels = 1024
)

// A planner checks a call's arguments, and says what it does.
type planner func(l *Library, args []int) (work, error)

func copyEntries() []Entry {
	const ends = "void *dst,const void *src,size_t bytes"
	ofKind := func(kind int) planner {
		return func(l *Library, args []int) (work, error) { return l.planBytes(args[0], args[1], args[2], kind) }
	}
	memcpy := blockingAndAsync("hipMemcpy", ends+",hipMemcpyKind kind", func(l *Library, args []int) (work, error) { return ofKind(args[3])(l, args) })
	withStream := entry("hipMemcpyWithStream", ends+",hipMemcpyKind kind,hipStream_t stream", func(l *Library, args []int) error {
		if err := l.checkWaitable(args[4]); err != nil {
			return err
		}
		return memcpy[0].run(l, args)
	})
	return slices.Concat(memcpy, []Entry{withStream},
		blockingAndAsync("hipMemcpyHtoD", ends, ofKind(hostToDevice)),
		blockingAndAsync("hipMemcpyDtoH", ends, ofKind(deviceToHost)),
		blockingAndAsync("hipMemcpyDtoD", ends, ofKind(deviceToDevice)),
		blockingAndAsync("hipMemcpy2D", "void *dst,size_t dpitch,const void *src,size_t spitch,size_t width,size_t height,hipMemcpyKind kind",
			func(l *Library, args []int) (work, error) {
				return l.planCopy(rows{args[0], args[1], args[4], args[5]}, rows{args[2], args[3], args[4], args[5]}, args[6])
			}),
		fillEntries(),
	)
}

func blockingAndAsync(name, params string, plan planner) []Entry {
	return []Entry{hipCall(name, params, plan.blocking), hipCall(name+"Async", params+",hipStream_t stream=0", plan.inStream)}
}

// blocking waits only if the program could tell: pinned memory is all that it shares with queued work.
func (plan planner) blocking(l *Library, memory *engine.Handle, args []int) error {
	w, err := plan(l, args)
	if err == nil {
		err = (*stream)(nil).do(memory, w)
	}
	if err != nil || l.pinned.isEmpty() {
		return err
	}
	return memory.Synchronize()
}

// inStream takes the stream from the last argument.
func (plan planner) inStream(l *Library, memory *engine.Handle, args []int) error {
	s, err := l.stream(args[len(args)-1])
	if err != nil {
		return err
	}
	w, err := plan(l, args)
	if err != nil {
		return err
	}
	return s.do(memory, w)
}

func (l *Library) memcpy(memory *engine.Handle, args []int) error {
	kind := args[3]
	if kind < hostToDevice || kind > deviceToDevice {
		return fail(status.InvalidValue, "kind %d is not 1 (to the device), 2 (to the host) or 3 (within the device)", kind)
	}
	return planner(func(l *Library, args []int) (work, error) { return l.planBytes(args[0], args[1], args[2], kind) }).blocking(l, memory, args)
}

// rows is count runs of width bytes, as a caller gives them. The sizes are size_t.
type rows struct{ pointer, pitch, width, count int }

func (r rows) isEmpty() bool { return r.width == 0 || r.count == 0 }

// extent is the bytes from the first to the last, of rows that are not empty.
func (r rows) extent(name string) (int, error) {
	switch {
	case uint(r.pitch) < uint(r.width):
		return 0, fail(hipInvalidPitch, "%s has a pitch of %d and a width of %d", name, uint(r.pitch), uint(r.width))
	case r.count == 1:
		return r.width, nil
	default:
		return device.Plus(device.Times(length(r.count)-1, length(r.pitch)), length(r.width)), nil
	}
}

// end is one side of a copy: memory that the device can reach, or else the host's.
type end struct {
	device.Pitched
	host []byte
}

func (l *Library) locate(name string, r rows, onDevice bool) (e end, err error) {
	size, err := r.extent(name)
	if err != nil {
		return e, err
	}
	if e.Pitch = r.pitch; r.count == 1 {
		e.Pitch = r.width
	}
	if _, pinned := l.pinned.find(uint64(r.pointer)); pinned || onDevice {
		e.Span, err = l.deviceBytes(name, r.pointer, size)
	} else if e.host = l.host(r.pointer, size); e.host == nil {
		err = fail(status.InvalidPointer, "%s: %s", name, notHost(r.pointer, size))
	}
	return e, err
}

func (l *Library) planBytes(dst, src, size, kind int) (work, error) {
	return l.planCopy(rows{dst, size, size, 1}, rows{src, size, size, 1}, kind)
}

func (l *Library) planCopy(dst, src rows, kind int) (work, error) {
	var toDevice, fromDevice bool
	switch kind {
	case hostToHost, hostToDevice, deviceToHost, deviceToDevice:
		toDevice, fromDevice = kind&hostToDevice != 0, kind&deviceToHost != 0
	case withoutKernels:
		toDevice, fromDevice = true, true
	case byAddress:
		toDevice, fromDevice = l.span(dst.pointer).Size() > 0, l.span(src.pointer).Size() > 0
	default:
		return work{}, fail(hipInvalidDirection, "kind %d is no hipMemcpyKind", kind)
	}
	if dst.isEmpty() {
		return work{}, nil
	}
	to, toErr := l.locate("dst", dst, toDevice)
	from, fromErr := l.locate("src", src, fromDevice)
	if !toDevice {
		toErr, fromErr = fromErr, toErr // the device's side has the more exact errors
	}
	return work{
		onHost: to.host != nil || from.host != nil,
		run:    func(h *engine.Handle) error { return copyRows(h, to, from, dst.width, dst.count) },
	}, cmp.Or(toErr, fromErr)
}

func copyRows(h *engine.Handle, to, from end, width, count int) error {
	switch {
	case to.host == nil && from.host == nil:
		return h.CopyRuns(to.Pitched, from.Pitched, width, count)
	case to.host != nil && from.host != nil:
		for i := range count {
			copy(to.host[i*to.Pitch:][:width], from.host[i*from.Pitch:])
		}
		return nil
	}
	there, here := to, from
	if to.host != nil {
		there, here = from, to
	}
	return h.Transfer(device.Strided{
		ToHost: to.host != nil, Rows: width, Cols: count, ElementSize: 1,
		Device: there.Span, DeviceStep: there.Pitch, Host: here.host, HostStep: here.Pitch,
	})
}
