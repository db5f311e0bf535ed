package engine_test

import (
	"regexp"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/vk"
)

// maxSubmission is small enough that modest calls split, and large enough that small calls share a submission.
const maxSubmission = 1 << 20

// submission is what the driver was told, a letter for each command: "|" is a full barrier,
// "h" one that lets the host read, "?" any other, "d" a dispatch, "c" a copy and "f" a fill.
type submission struct {
	commands   string
	workgroups int
}

// stream notes the submissions of a device. It also reverses the commands between
// barriers, as a GPU may, so that a missing barrier spoils the result on any driver.
type stream struct {
	mu          sync.Mutex
	buffers     map[uintptr]submission
	submissions []submission

	bind, push deferredCall
	unordered  [][]deferredCall
}

type deferredCall struct {
	forward func() uintptr
	// data keeps what the call points to from the collector.
	data *byte
}

func (s *stream) intercept(call string, args []uintptr, forward func() uintptr) uintptr {
	s.mu.Lock()
	s.note(call, args)
	deferred := s.reverse(call, args, forward)
	s.mu.Unlock()
	if deferred {
		return 0
	}
	return forward()
}

// submitInfo is VkSubmitInfo, up to its command buffers.
type submitInfo struct {
	_       [6]uint64
	buffers *uintptr
}

func (s *stream) note(call string, args []uintptr) {
	add := func(more submission) {
		so := s.buffers[args[0]]
		s.buffers[args[0]] = submission{so.commands + more.commands, so.workgroups + more.workgroups}
	}
	switch call {
	case "vkBeginCommandBuffer":
		delete(s.buffers, args[0])
	case "vkCmdDispatch":
		add(submission{"d", int(args[1] * args[2] * args[3])})
	case "vkCmdCopyBuffer":
		add(submission{commands: "c"})
	case "vkCmdFillBuffer":
		add(submission{commands: "f"})
	case "vkCmdPipelineBarrier":
		add(submission{commands: barrierLetter(args)})
	case "vkCmdExecuteCommands":
		add(s.buffers[*pointee[uintptr](args, 2)])
	case "vkQueueSubmit":
		whole := s.buffers[*pointee[submitInfo](args, 2).buffers]
		whole.commands = betweenDispatches.ReplaceAllStringFunc(whole.commands, func(run string) string { return strings.ReplaceAll(run, "/", "|") })
		s.submissions = append(s.submissions, whole)
	}
}

// betweenDispatches finds where "/", a barrier for shaders alone, is as good as a full one.
var betweenDispatches = regexp.MustCompile(`\|d+([/|]d+)+[|h]`)

// barrierLetter has its numbers from the Vulkan specification, not from package vk.
func barrierLetter(args []uintptr) string {
	const (
		computeAndTransfer, hostStage = 0x800 | 0x1000, 0x4000
		reads, writes, hostRead       = 0x20 | 0x800, 0x40 | 0x1000, 0x2000
	)
	type scope struct{ before, after, from, to uint32 }
	access := (*[2]uint32)(unsafe.Add(unsafe.Pointer(pointee[byte](args, 5)), 16))
	switch (scope{uint32(args[1]), uint32(args[2]), access[0], access[1]}) {
	case scope{computeAndTransfer, computeAndTransfer, writes, reads | writes}:
		return "|"
	case scope{0x800, 0x800, 0x40, 0x20 | 0x40}:
		return "/"
	case scope{computeAndTransfer, hostStage, writes, hostRead}:
		return "h"
	}
	return "?"
}

func (s *stream) reverse(call string, args []uintptr, forward func() uintptr) (deferred bool) {
	switch call {
	case "vkCmdBindPipeline":
		s.bind = deferredCall{forward: forward}
	case "vkCmdPushConstants":
		at := pointee[[vk.PushBytes]byte](args, 5)
		pushed := *at
		s.push = deferredCall{forward: func() uintptr {
			*at = pushed
			return forward()
		}}
	case "vkCmdDispatch":
		s.unordered = append(s.unordered, []deferredCall{s.bind, s.push, {forward: forward}})
	case "vkCmdCopyBuffer":
		s.unordered = append(s.unordered, []deferredCall{{forward, pointee[byte](args, 4)}})
	case "vkCmdFillBuffer":
		s.unordered = append(s.unordered, []deferredCall{{forward: forward}})
	case "vkCmdPipelineBarrier", "vkCmdExecuteCommands", "vkEndCommandBuffer":
		for ; len(s.unordered) > 0; s.unordered = s.unordered[:len(s.unordered)-1] {
			for _, c := range s.unordered[len(s.unordered)-1] {
				c.forward()
			}
		}
		return false
	default:
		return false
	}
	return true
}

// observed is a device with small submissions and an unkind order.
type observed struct {
	*engine.Handle
	stream stream
}

var openObserved = sync.OnceValues(func() (o *observed, err error) {
	o = &observed{stream: stream{buffers: map[uintptr]submission{}}}
	o.Handle, err = engine.New(engine.Config{Private: &device.Private{Intercept: o.stream.intercept, MaxSubmission: maxSubmission}})
	return o, err
})

func observedDevice(t *testing.T) *observed {
	o, err := openObserved()
	require.NoError(t, err)
	return o
}

// submissionsOf returns the submissions that work causes, once they are done.
func (o *observed) submissionsOf(t *testing.T, work func(*engine.Handle) error) []submission {
	t.Helper()
	require.NoError(t, o.Synchronize())
	o.stream.submissions = nil
	require.NoError(t, work(o.Handle))
	require.NoError(t, o.Synchronize())
	return o.stream.submissions
}
