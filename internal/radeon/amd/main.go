// Amd runs the check's cases on simulated Radeons, and counts what the kernels do there. Run it as `make amd`.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/nulldevice"
	"github.com/vkblas/vkblas/internal/radeon"
)

type options struct {
	families, mesa         string
	functions, types, name string
	large, wave32          bool
	only                   string
	seed                   uint64
}

func main() {
	var o options
	flag.StringVar(&o.families, "family", "", "only these families, such as polaris10,navi21")
	flag.StringVar(&o.mesa, "mesa", nulldevice.SystemMesa, "use the Mesa packages that are unpacked in this folder")
	flag.StringVar(&o.functions, "f", "", "only these routines, such as dot,gemm")
	flag.StringVar(&o.types, "r", "", "only these types, such as f16,c128")
	flag.StringVar(&o.name, "case", "", "only the case of this name")
	flag.StringVar(&o.only, "only", "", "only the `part` of this name: cases or counts")
	flag.BoolVar(&o.large, "large", false, "add the check's large shapes and rocBLAS's test matrices")
	flag.BoolVar(&o.wave32, "wave32", false, "let RADV use waves of 32 where it may, as RADV_PERFTEST=cswave32 does")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the order of waves, workgroups and dispatches")
	child := flag.String("child", "", "internal: be the process for the null device of this name")
	flag.Parse()

	var err error
	switch {
	case flag.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q", flag.Arg(0))
	case !slices.Contains([]string{"", "cases", "counts"}, o.only):
		err = fmt.Errorf("-only %s: want cases or counts", o.only)
	case *child != "":
		err = o.runFamily(*child)
	default:
		err = o.runFamilies()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "amd:", err)
		os.Exit(1)
	}
}

// runFamilies gives each family a process, and prints its report when it ends.
func (o *options) runFamilies() error {
	families, err := nulldevice.Families(o.families)
	if err != nil {
		return err
	}
	if o.wave32 {
		if err := os.Setenv("RADV_PERFTEST", "cswave32"); err != nil {
			return err
		}
	}
	var running errgroup.Group
	var printing sync.Mutex
	running.SetLimit(runtime.GOMAXPROCS(0))
	failures := make([]error, len(families))
	for i, f := range families {
		running.Go(func() error {
			var report []byte
			report, failures[i] = f.RunSelf(o.mesa, os.Stderr, append(slices.Clone(os.Args[1:]), "-child")...)
			printing.Lock()
			defer printing.Unlock()
			_, err := os.Stdout.Write(report)
			return err
		})
	}
	return errors.Join(running.Wait(), errors.Join(failures...))
}

func (o *options) runFamily(name string) error {
	families, err := nulldevice.Families(name)
	if err != nil {
		return err
	}
	card, err := radeon.New(families[0])
	if err != nil {
		return err
	}
	h, err := card.Handle(kernel.Options{})
	if err != nil {
		return err
	}
	defer h.Close()
	fmt.Printf("\n%s, %s\n", h.Device().Name, h.Device().Driver)
	s := &session{o, families[0], card, h, h}
	if o.only != "counts" {
		err = s.runCases()
	}
	if o.only != "cases" && o.name == "" {
		err = errors.Join(err, s.count())
	}
	return err
}
