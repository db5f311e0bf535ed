// Isa compiles every kernel variant for five AMD GPU families on RADV's null
// device, prints what each uses, and fails on code that would be slow or would
// change a result's bits. It needs no card. Run it as `make isa`.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/vkblas/vkblas/internal/nulldevice"
)

// family is one generation of AMD GPUs.
type family struct {
	nulldevice.Family
	// waveUnit is how many of the driver's "subgroups per SIMD" make one wave of 64.
	waveUnit int
	// fullRate matches its fastest multiply-adds.
	fullRate *regexp.Regexp
}

func familyOf(f nulldevice.Family) family {
	switch f.Generation {
	case 8:
		return family{f, 1, gfx8FullRate}
	case 9:
		return family{f, 1, fullRate}
	default:
		return family{f, 2, fullRate}
	}
}

func main() {
	familyName := flag.String("family", "", "check only this family, such as navi21")
	pattern := flag.String("kernel", "", "check only the kernels that match this regular expression, such as ^dot/f32/")
	dump := flag.Bool("dump", false, "print each kernel's assembly")
	require := flag.Bool("require", false, "fail, rather than skip, if Mesa has no null device")
	mesa := flag.String("mesa", nulldevice.SystemMesa, "use the Mesa packages that are unpacked in this folder")
	child := flag.String(childFlag, "", "internal: compile for the null device of this name, and print JSON")
	flag.Parse()

	filter, err := regexp.Compile(*pattern)
	switch {
	case err != nil:
	case flag.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q: choose kernels with -kernel", flag.Arg(0))
	case *child != "":
		err = serveChild(*mesa, *child, filter)
	default:
		err = run(*mesa, *familyName, filter, *dump)
	}
	if errors.Is(err, nulldevice.ErrMissing) && !*require {
		fmt.Println("Skipped:", err)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "isa:", err)
		os.Exit(1)
	}
}

func run(mesa, familyName string, filter *regexp.Regexp, dump bool) error {
	chosen, err := nulldevice.Families(familyName)
	if err != nil {
		return err
	}

	builds, failures := make([]build, len(chosen)), make([]error, len(chosen))
	var running sync.WaitGroup
	for i, f := range chosen {
		running.Go(func() { builds[i], failures[i] = familyOf(f).compile(mesa, filter) })
	}
	running.Wait()

	var faults []string
	checked := 0
	for i, f := range chosen {
		if failures[i] != nil {
			return failures[i]
		}
		var kernels []report
		for _, c := range builds[i].Kernels {
			kernels = append(kernels, familyOf(f).analyse(c))
		}
		checked += len(kernels)
		fmt.Printf("\n%s, %s\n", builds[i].Device, builds[i].Driver)
		printKernels(os.Stdout, kernels, dump)
		for _, k := range kernels {
			for _, fault := range k.faults() {
				faults = append(faults, fmt.Sprintf("%s %s: %s", f, k.Name, fault))
			}
		}
	}
	if checked == 0 {
		return fmt.Errorf("no kernel matches %q", filter)
	}
	if faults != nil {
		return fmt.Errorf("%d faults:\n%s", len(faults), strings.Join(faults, "\n"))
	}
	fmt.Printf("\nNo faults in %d kernels on %d families.\n", checked, len(chosen))
	return nil
}

func printKernels(out io.Writer, kernels []report, dump bool) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "kernel\tSGPRs\tVGPRs\tLDS\twaves/SIMD\tinstructions\t128-bit loads in flight\tmultiply-adds in main loop")
	for _, k := range kernels {
		s := k.Statistics
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%.0f%%\n", k.Name, s[sgprs], s[vgprs], s[lds], k.waves, s[instructions], k.code.inFlight, 100*k.multiplyAdds)
	}
	_ = table.Flush()
	if dump {
		for _, k := range kernels {
			fmt.Fprintf(out, "\n; %s\n%s", k.Name, k.Assembly)
		}
	}
}
