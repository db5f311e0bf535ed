package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/sweep"
)

type sweepFlags struct {
	sweep.Options
	types                 []string
	from, firstResult     string
	json, chart, markdown *output
}

func (a *app) sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use: "sweep", Short: "Time every routine against the device's roofs", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.sweep(cmd, &f) },
	}
	f.json = addOutput(cmd, "json", "write a report")
	f.chart = addOutput(cmd, "svg", "write a chart of speed against size")
	f.markdown = addOutput(cmd, "markdown", "write compact tables")
	flags := cmd.Flags()
	flags.StringSliceVar(&f.Sets, "set", nil, "these `sets` of rows, or all: "+strings.Join(sweep.Sets, ", ")+" (default: "+strings.Join(sweep.UsualSets, ", ")+"; with -f, all)")
	flags.StringSliceVarP(&f.Routines, "function", "f", nil, "only these `routines`, such as dot,nrm2")
	flags.StringSliceVarP(&f.types, "precision", "r", nil, "only these `types`, such as f32,c64")
	flags.StringVar(&f.Peer, "peer", "", "also time the same work in this `library`: cublas")
	flags.IntVar(&f.Size, "bytes", 0, "bytes in a large operand (default: 1 GiB, or 4 MiB on a CPU; less if that does not fit)")
	flags.DurationVar(&f.Sample, "sample", 6*time.Millisecond, "length of each timed run of calls")
	flags.Uint64Var(&f.Seed, "seed", 0, "seed of the random shapes (default: a fresh one, which is printed)")
	flags.BoolVar(&f.Guard, "guard", false, "run the kernels for devices that flush subnormals, even where they are not needed")
	flags.StringVar(&f.from, "from", "", "time nothing, and read the report from this JSON `file`")
	flags.StringVar(&f.firstResult, "first-result", "", "be the process whose start is timed")
	flags.Lookup("first-result").Hidden = true
	for _, timing := range []string{"set", "function", "precision", "peer", "bytes", "sample", "guard", "seed"} {
		cmd.MarkFlagsMutuallyExclusive("from", timing)
	}
	return cmd
}

func (a *app) sweep(cmd *cobra.Command, f *sweepFlags) error {
	if f.firstResult != "" {
		return sweep.FirstResult(f.firstResult, a.config, cmd.OutOrStdout())
	}
	if err := prepare(f.from, f.json, f.chart, f.markdown); err != nil {
		return err
	}
	text := textBeside(cmd, f.json, f.chart, f.markdown)
	f.Progress = func(r *sweep.Report, row *sweep.Row) { r.PrintRow(text, row) }
	report, err := a.sweepReport(cmd, f)
	if report == nil || len(report.Rows) == 0 {
		return err
	}
	report.PrintSummary(text)
	err = cmp.Or(report.Err(), err)
	return errors.Join(err, f.json.write(cmd, report, err), f.markdown.save(cmd, err, report.WriteMarkdown), f.chart.save(cmd, err, report.WriteSVG))
}

// chosenSets is nil for all.
func (f *sweepFlags) chosenSets() []string {
	switch {
	case slices.Contains(f.Sets, "all"):
		return nil
	case f.Sets != nil || f.Routines != nil:
		return f.Sets
	case f.chart.path != "":
		return slices.Concat(sweep.UsualSets, sweep.ChartSets)
	default:
		return sweep.UsualSets
	}
}

func (a *app) sweepReport(cmd *cobra.Command, f *sweepFlags) (report *sweep.Report, err error) {
	if f.from != "" {
		return sweep.Load(f.from)
	}
	for _, name := range f.types {
		t, err := dtype.Parse(name)
		if err != nil {
			return nil, err
		}
		f.Types = append(f.Types, t)
	}
	f.Sets = f.chosenSets()
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f.FirstResult = func(ctx context.Context, task string) *exec.Cmd {
		return exec.CommandContext(ctx, self, "sweep", "--first-result="+task, "--device="+a.config.Device)
	}
	if f.Guard {
		a.config.Private = &device.Private{Options: kernel.Options{ForceGuard: true}}
	}
	err = a.withHandle(cmd, func(h *engine.Handle) (err error) {
		report, err = sweep.Run(cmd.Context(), h, f.Options)
		return err
	})
	return report, err
}
