package usershader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/spirv"
	"github.com/vkblas/vkblas/vk"
)

// Shader is one entry point of a module.
type Shader struct {
	// Code has that entry point alone, under the name "main".
	Code      []byte
	GroupSize int
	// Params are the members of its push constant block.
	Params []Param
}

// Read checks that the device can run a module's entry point.
func Read(code []byte, name string, device *vk.Info) (*Shader, error) {
	m, err := parse(code)
	if err != nil {
		return nil, err
	}
	entry, err := m.entryPoint(name)
	if err != nil {
		return nil, err
	}
	groupSize, sizeErr := m.groupSize(entry)
	params, paramsErr := m.params()
	if err := cmp.Or(m.checkBindings(), m.checkFeatures(device), m.checkSharedMemory(device), sizeErr, paramsErr); err != nil {
		return nil, err
	}
	return &Shader{m.withOnly(entry), groupSize, params}, nil
}

func (m *module) entryPoint(name string) (instruction, error) {
	var others []string
	for _, in := range m.all(opEntryPoint) {
		switch {
		case in[1] != modelCompute:
		case in.text(3) != name:
			others = append(others, fmt.Sprintf("%q", in.text(3)))
		case m.defined[in[2]].op() != opFunction || 3+len(name)/4 >= len(in):
			return nil, malformed("the entry point %q has no function", name)
		default:
			return in, nil
		}
	}
	return nil, status.Because(status.InvalidValue, "the module has no compute entry point %q: it has %s", name, cmp.Or(strings.Join(others, ", "), "none"))
}

func (m *module) withOnly(entry instruction) []byte {
	words := slices.Clone(m.header)
	for _, in := range m.instructions {
		switch op := in.op(); {
		case &in[0] == &entry[0]:
			in = slices.Concat(in[:3], spirv.Words([]byte("main\x00\x00\x00\x00")), in[3+len(in.text(3))/4+1:])
			in[0] = uint32(len(in))<<16 | op
		case op == opEntryPoint, (op == opExecutionMode || op == opExecutionModeID) && in[1] != entry[2]:
			continue
		}
		words = append(words, in...)
	}
	return spirv.Bytes(words)
}

func (m *module) checkBindings() error {
	for _, in := range m.all(opDecorate) {
		if in[2] == binding {
			return status.Because(status.InvalidValue, "the shader has descriptor binding %d: pass memory as a buffer reference in the push constants", in.at(3))
		}
	}
	return nil
}

func (m *module) groupSize(entry instruction) (int, error) {
	var sides [3]uint32
	for _, in := range m.all(opExecutionMode) {
		if in[1] == entry[2] && in[2] == modeLocalSize {
			sides = [3]uint32{in.at(3), in.at(4), in.at(5)}
		}
	}
	// A constant that is marked as the size overrides the mode.
	for _, in := range m.all(opDecorate) {
		if size := m.defined[in[1]]; in[2] == builtIn && in.at(3) == builtInWorkgroupSize {
			sides = [3]uint32{m.value(size.at(3)), m.value(size.at(4)), m.value(size.at(5))}
		}
	}
	if sides[0] < 1 || sides[0] > vk.GroupSize || sides[1] != 1 || sides[2] != 1 {
		return 0, status.Because(status.InvalidValue, "the workgroup is %d by %d by %d, and must be up to %d by 1 by 1", sides[0], sides[1], sides[2], vk.GroupSize)
	}
	return int(sides[0]), nil
}

func (m *module) checkSharedMemory(device *vk.Info) error {
	sizes, total := m.sizes(), 0.0
	for _, t := range m.variables(storageWorkgroup) {
		total += sizes[t]
	}
	if total > float64(device.SharedMemory) {
		return status.Because(status.ErrUnsupported, "the shader has %.0f bytes of shared memory, and %s has %d", total, device.Name, device.SharedMemory)
	}
	return nil
}
