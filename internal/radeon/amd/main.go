// Amd runs the check's cases on simulated Radeons, and counts what the kernels do there. Run it as `make amd`.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/nulldevice"
	"github.com/vkblas/vkblas/internal/radeon"
)

const (
	everyCard = "polaris10,vega10,navi10,navi21,gfx1100,navi31,navi31-wave32"
	// withNewerMesa is gfx1100 under the name that it has where RADV uses its matrix units and dual issue.
	withNewerMesa = "navi31"
	wave32        = "-wave32"
)

type options struct {
	cards, newerMesa       string
	functions, types, name string
	short, large           bool
	only                   string
	seed                   uint64
}

func main() {
	var o options
	flag.StringVar(&o.cards, "family", everyCard, "the cards to simulate; "+wave32+" after an RDNA family lets RADV use waves of 32")
	flag.StringVar(&o.newerMesa, "newer", "", "the `folder` of the Mesa for "+withNewerMesa+", if it is not the system's")
	flag.StringVar(&o.functions, "f", "", "only these routines, such as dot,gemm")
	flag.StringVar(&o.types, "r", "", "only these types, such as f16,c128")
	flag.StringVar(&o.name, "case", "", "only the case of this name")
	flag.StringVar(&o.only, "only", "", "only the `part` of this name: cases or counts")
	flag.BoolVar(&o.short, "short", false, "of the full level, run only a sample and the first case of each kernel variant")
	flag.BoolVar(&o.large, "large", false, "add the check's large shapes and rocBLAS's test matrices")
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
		err = o.runCard()
	default:
		err = o.runCards()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "amd:", err)
		os.Exit(1)
	}
}

func familyOf(card string) (nulldevice.Family, error) {
	families, err := nulldevice.Families(cmp.Or(strings.TrimSuffix(card, wave32), "none"))
	if err != nil {
		return nulldevice.Family{}, err
	}
	return families[0], nil
}

// runCards gives each card a process, and prints its report when it ends.
func (o *options) runCards() error {
	if _, err := o.plans(); err != nil {
		return err
	}
	cards := strings.Split(o.cards, ",")
	for _, card := range cards {
		if _, err := familyOf(card); err != nil {
			return err
		}
	}
	var running errgroup.Group
	var printing sync.Mutex
	running.SetLimit(runtime.GOMAXPROCS(0))
	failures := make([]error, len(cards))
	for i, card := range cards {
		family, _ := familyOf(card)
		mesa := nulldevice.SystemMesa
		if o.newerMesa != "" && strings.HasPrefix(card, withNewerMesa) {
			mesa = o.newerMesa
		}
		running.Go(func() error {
			var report []byte
			report, failures[i] = family.RunSelf(mesa, io.Discard, append(slices.Clone(os.Args[1:]), "-family", card, "-child")...)
			printing.Lock()
			defer printing.Unlock()
			_, err := os.Stdout.Write(report)
			return err
		})
	}
	return errors.Join(running.Wait(), errors.Join(failures...))
}

func (o *options) runCard() error {
	family, err := familyOf(o.cards)
	if err == nil && strings.HasSuffix(o.cards, wave32) {
		err = os.Setenv("RADV_PERFTEST", "cswave32")
	}
	if err != nil {
		return err
	}
	card, err := radeon.New(family)
	if err != nil {
		return err
	}
	s := &session{options: o, family: family, card: card}
	for handle, options := range map[**engine.Handle]kernel.Options{&s.usual: {}, &s.far: {FarLines: true}, &s.own: {OwnPipelines: true}} {
		if *handle, err = card.Handle(options); err != nil {
			return err
		}
		defer (*handle).Close()
	}
	fmt.Printf("\n%s: %s, %s\n", o.cards, s.usual.Device().Name, s.usual.Device().Driver)
	if o.only != "counts" {
		err = s.runCases()
	}
	if o.only != "cases" && o.name == "" {
		err = errors.Join(err, s.count())
	}
	return err
}
