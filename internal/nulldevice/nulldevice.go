// Package nulldevice runs programs on RADV's null device, which compiles for any AMD family and needs no card.
package nulldevice

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrMissing means that Mesa has no RADV, or one without a null device.
var ErrMissing = errors.New("RADV's null device is not available")

// SystemMesa is the folder of the Mesa that is installed.
const SystemMesa = "/"

// Family is one generation of AMD GPUs.
type Family struct {
	// Names are what Mesa's versions call it.
	Names []string
	// Processor is what LLVM calls it.
	Processor string
	// Generation is the number after GFX.
	Generation int
}

func (f Family) String() string { return f.Names[0] }

var families = []Family{
	{[]string{"polaris10"}, "gfx803", 8},
	{[]string{"vega10"}, "gfx900", 9},
	{[]string{"navi10"}, "gfx1010", 10},
	{[]string{"navi21"}, "gfx1030", 10},
	{[]string{"gfx1100", "navi31"}, "gfx1100", 11},
}

// Families returns those in a list with commas, or for an empty one all.
func Families(list string) (chosen []Family, err error) {
	if list == "" {
		return families, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(families, func(f Family) bool { return slices.Contains(f.Names, name) })
		if i < 0 {
			return nil, fmt.Errorf("unknown family %q: want one of %v", name, families)
		}
		chosen = append(chosen, families[i])
	}
	return chosen, nil
}

// Environment lists the variables under which a process finds only the null device of that name, in the Mesa unpacked in a folder.
func Environment(mesa, name string) ([]string, error) {
	manifests, _ := filepath.Glob(filepath.Join(mesa, "usr/share/vulkan/icd.d/radeon_icd*.json"))
	if manifests == nil {
		return nil, ErrMissing
	}
	drivers := strings.Join(manifests, ":")
	variables := []string{"RADV_FORCE_FAMILY=" + name, "VK_ICD_FILENAMES=" + drivers, "VK_DRIVER_FILES=" + drivers}
	if mesa != SystemMesa {
		libraries, _ := filepath.Glob(filepath.Join(mesa, "usr/lib/*-linux-gnu"))
		variables = append(variables, "LD_LIBRARY_PATH="+strings.Join(libraries, ":"))
	}
	return variables, nil
}

// RunSelf runs this program again on the family's null device, with the arguments and then Mesa's name for the family,
// and returns its output. It takes a process because RADV aborts on a name that it does not know.
func (f Family) RunSelf(mesa string, log io.Writer, args ...string) (output []byte, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	for _, name := range f.Names {
		var variables []string
		if variables, err = Environment(mesa, name); err != nil {
			return nil, err
		}
		var said bytes.Buffer
		child := exec.CommandContext(context.Background(), self, append(slices.Clone(args), name)...)
		child.Env, child.Stderr = append(os.Environ(), variables...), &said
		if output, err = child.Output(); err == nil {
			_, _ = said.WriteTo(log)
			break
		}
		err = fmt.Errorf("%s: %w\n%s", name, err, &said)
		if !strings.Contains(strings.ToLower(said.String()), "unknown family") {
			break
		}
	}
	return output, err
}
