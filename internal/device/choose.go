package device

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

var preference = map[vk.Kind]int{vk.Discrete: 4, vk.Integrated: 3, vk.Virtual: 2, vk.Other: 1}

// choose picks the best usable device among those that the option, or else VKBLAS_DEVICE, names.
func choose(devices []vk.Info, option string) (index int, err error) {
	source, wanted := "device", strings.TrimSpace(option)
	if wanted == "" {
		source, wanted = "VKBLAS_DEVICE", strings.TrimSpace(os.Getenv("VKBLAS_DEVICE"))
	}
	named := matching(devices, wanted)
	if len(named) == 0 {
		return 0, status.Because(status.InvalidValue, "%s %q matches none of: %s", source, wanted, describe(devices))
	}
	usable := slices.DeleteFunc(slices.Clone(named), func(d vk.Info) bool { return d.Unusable != "" })
	if len(usable) == 0 {
		return 0, status.Because(status.ErrUnsupported, "no usable device among: %s", describe(named))
	}
	best := slices.MaxFunc(usable, func(a, b vk.Info) int { return cmp.Compare(preference[a.Kind], preference[b.Kind]) })
	return best.Index, nil
}

// matching reads one or two digits as an index. A longer number, such as 6800, is part of a name.
func matching(devices []vk.Info, wanted string) []vk.Info {
	index, err := strconv.Atoi(wanted)
	byIndex := err == nil && len(wanted) <= 2
	return slices.DeleteFunc(slices.Clone(devices), func(d vk.Info) bool {
		if byIndex {
			return d.Index != index
		}
		return !strings.Contains(strings.ToLower(d.Name), strings.ToLower(wanted))
	})
}

func describe(devices []vk.Info) string {
	lines := make([]string, len(devices))
	for i, d := range devices {
		lines[i] = strings.TrimSpace(fmt.Sprintf("[%d] %s %s", d.Index, d.Name, d.Unusable))
	}
	return strings.Join(lines, "; ")
}
