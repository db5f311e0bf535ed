package main

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/tune"
)

func (a *app) tuneCommand() *cobra.Command {
	var options tune.Options
	cmd := &cobra.Command{
		Use: "tune", Short: "Find this device's fastest gemm tiles, and keep them for every program", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.Sample <= 0 || options.Sample > 10*time.Second {
				return fmt.Errorf("sample length %v is not above 0 and at most 10s", options.Sample)
			}
			return a.withHandle(cmd, func(h *engine.Handle) error {
				path, err := h.Launcher().TuningPath()
				if err != nil {
					return fmt.Errorf("there is no place to keep the tiles: %w", err)
				}
				printDevice(cmd.OutOrStdout(), h.Device())
				bar := newProgress(cmd.ErrOrStderr(), tune.Steps(h))
				options.Timed = func() { _ = bar.Add(1) }
				results, err := tune.Run(cmd.Context(), h, options)
				_ = bar.Clear()
				if printTuning(cmd.OutOrStdout(), results); err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "\nKept in %s. Delete that file to go back to the defaults.\n", path)
				}
				return err
			})
		},
	}
	cmd.Flags().DurationVar(&options.Sample, "sample", 200*time.Millisecond, "length of each timed run of calls")
	return cmd
}

func printTuning(out io.Writer, results []tune.Result) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, r := range results {
		fmt.Fprintf(table, "\n%s, n = %d\tGFLOP/s\n", r.Name, r.N)
		for _, t := range r.Timings {
			mark := ""
			if t == r.Best {
				mark = "\tchosen"
			}
			fmt.Fprintf(table, "%v\t%.1f%s\n", t.Tile, t.GFLOPS, mark)
		}
	}
	_ = table.Flush() // as with all printing
}
