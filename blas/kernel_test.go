package blas_test

import (
	"bytes"
	"embed"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

//go:generate sh -c "for v in GOOD BOUND WIDE LONG HOARDS; do glslangValidator --quiet --target-env vulkan1.2 -I../shaders/include -D$DOLLAR{v} testdata/kinds.comp -o testdata/kinds_$DOLLAR{v}.spv; done"
//go:embed testdata/*.spv
var testModules embed.FS

func module(variant string) []byte {
	return must(testModules.ReadFile("testdata/kinds_" + variant + ".spv"))
}

// launching has good arguments for kinds.comp, which sets y to 2·x + 10 - 3 and counts its invocations.
type launching struct {
	kernel  *blas.Kernel
	x, y    blas.Slice[float32]
	counter blas.Slice[int32]
	args    []any
}

func newLaunching(t *testing.T, h *blas.Handle, n int) launching {
	l := launching{kernel: must(h.LoadKernel(module("GOOD"), "main")), x: floats(t, h, 1, 5), y: floats(t, h, 0, 0), counter: upload[int32](t, h, 0)}
	l.args = []any{blas.Reads(must(blas.NewBatch(h, l.x.Slice(1, 2), l.x))), blas.Writes(l.y), blas.Writes(l.counter), 2 + 10i, -3, uint32(n)}
	return l
}

func TestAKernelRunsInOrderAndInRecordings(t *testing.T) {
	h := open(t)
	const n = 2*65535 + 3 // more workgroups than one axis has
	l := newLaunching(t, h, n)
	step := func(h *blas.Handle) error {
		return errors.Join(blas.Scal(h, 2, 2, l.x, 1), h.Launch(l.kernel, n, l.args...), h.Launch(l.kernel, 0, l.args...), blas.Scal(h, 2, -1, l.y, 1))
	}
	require.NoError(t, step(h))
	assert.Equal(t, []float32{-27, -11}, download(t, l.y))

	recording := must(h.Record(step))
	assert.Equal(t, []int32{n}, download(t, l.counter))
	require.NoError(t, h.Replay(recording))
	assert.Equal(t, []float32{-47, -15}, download(t, l.y))
	assert.Equal(t, []int32{2 * n}, download(t, l.counter))

	require.NoError(t, l.counter.Free())
	assert.ErrorIs(t, h.Replay(recording), blas.ErrInvalidPointer)
}

func TestAnEntryPointMayHaveAnyName(t *testing.T) {
	h := open(t)
	l := newLaunching(t, h, 2)
	renamed := bytes.Replace(module("GOOD"), []byte("main\x00\x00\x00\x00"), []byte("my_step\x00"), 1)
	require.NoError(t, h.Launch(must(h.LoadKernel(renamed, "my_step")), 2, l.args...))
	assert.Equal(t, []float32{17, 9}, download(t, l.y))
}

func TestBadModulesAreRefused(t *testing.T) {
	h, good := open(t), module("GOOD")
	const headerBytes = 20
	withCapability := func(number byte) []byte {
		return slices.Insert(slices.Clone(good), headerBytes, 17, 0, 2, 0, number, 0, 0, 0)
	}
	for want, test := range map[string]struct {
		code []byte
		is   error
	}{
		"does not start with the magic number":         {[]byte("#version 450\nvoid main() {}\n"), blas.ErrInvalidValue},
		"are not whole words":                          {good[:len(good)-1], blas.ErrInvalidValue},
		"does not end with a whole function":           {good[:len(good)-4], blas.ErrInvalidValue},
		"at byte 20 is cut short":                      {good[:headerBytes+4], blas.ErrInvalidValue},
		"is SPIR-V 1.6":                                {slices.Concat(good[:5], []byte{6}, good[6:]), blas.ErrUnsupported},
		`no compute entry point "main": it has "step"`: {bytes.Replace(good, []byte("main"), []byte("step"), 1), blas.ErrInvalidValue},
		"descriptor binding 3":                         {module("BOUND"), blas.ErrInvalidValue},
		"the workgroup is 1024 by 1 by 1":              {module("WIDE"), blas.ErrInvalidValue},
		"late of the push constants ends at byte 132":  {module("LONG"), blas.ErrInvalidValue},
		"1048576 bytes of shared memory":               {module("HOARDS"), blas.ErrUnsupported},
		"capability Int8, which vkblas does not ask":   {withCapability(39), blas.ErrUnsupported},
		"capability 200":                               {withCapability(200), blas.ErrUnsupported},
	} {
		_, err := h.LoadKernel(test.code, "main")
		assert.ErrorIs(t, err, test.is, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestBadLaunchesAreRefused(t *testing.T) {
	h := open(t)
	l := newLaunching(t, h, 2)
	freed := floats(t, h, 0, 0)
	ofFreed := must(blas.NewBatch(h, l.x, freed))
	require.NoError(t, freed.Free())
	for want, test := range map[string]struct {
		place int
		arg   any
		is    error
	}{
		"x is a batch of f32, and is given a slice of f32": {0, blas.Reads(l.x), blas.ErrInvalidValue},
		"member 1 of x was freed":                          {0, blas.Reads(ofFreed), blas.ErrInvalidPointer},
		"x has no members":                                 {0, blas.Reads(must(blas.NewBatch[float32](h))), blas.ErrInvalidSize},
		"x is null":                                        {0, blas.Reads(blas.Batch[float32]{}), blas.ErrInvalidPointer},
		"y is null":                                        {1, blas.Writes(nil), blas.ErrInvalidPointer},
		"y was freed":                                      {1, blas.Writes(freed), blas.ErrInvalidPointer},
		"[1:9]":                                            {1, blas.Writes(l.y.Slice(1, 9)), blas.ErrInvalidSize},
		"y is a slice of f32, and is given a slice of i32":          {1, blas.Writes(l.counter), blas.ErrInvalidValue},
		"y is a slice of f32, and is given a Go blas.Slice":         {1, l.y, blas.ErrInvalidValue},
		"y is passed as read, and the shader does not declare":      {1, blas.Reads(l.y), blas.ErrInvalidValue},
		"y and counter overlap in part":                             {2, blas.Reads(l.y.Slice(1, 2)), blas.ErrOverlap},
		"z is a number of type c64, which cannot hold 1e+300":       {3, 1e300, blas.ErrInvalidValue},
		"z is a number of type c64, and is given a Go <nil>":        {3, nil, blas.ErrInvalidValue},
		"shift is a number of type i32, and is given a Go float64":  {4, 1.5, blas.ErrInvalidValue},
		"shift is a number of type i32, which cannot hold 21474836": {4, 1 << 31, blas.ErrInvalidValue},
		"n is a number of type u32, which cannot hold -1":           {5, -1, blas.ErrInvalidValue},
		"n is a number of type u32, and is given a slice":           {5, blas.Reads(l.x), blas.ErrInvalidValue},
	} {
		args := slices.Clone(l.args)
		args[test.place] = test.arg
		err := h.Launch(l.kernel, 2, args...)
		assert.ErrorIs(t, err, test.is, want)
		assert.ErrorContains(t, err, want)
	}
	assert.ErrorContains(t, h.Launch(l.kernel, 2, l.args[1:]...), "has 6 members, and 5 arguments")
	assert.ErrorIs(t, h.Launch(l.kernel, -1, l.args...), blas.ErrInvalidSize)
	assert.ErrorIs(t, h.Launch(nil, 2, l.args...), blas.ErrInvalidPointer)
	assert.Equal(t, []int32{0}, download(t, l.counter))
}
