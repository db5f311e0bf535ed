package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/spf13/cobra"

	"github.com/vkblas/vkblas/internal/check/stress"
	"github.com/vkblas/vkblas/internal/engine"
)

func (a *app) stressCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "stress", Short: "Run a random mix of work from many goroutines, checking every result", Args: cobra.NoArgs}
	duration := cmd.Flags().Duration("duration", time.Minute, "how long to run, such as 30s or 1h")
	seed := cmd.Flags().Uint64("seed", 0, "repeat the work of an earlier run (default: random)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *duration <= 0 {
			return fmt.Errorf("--duration %v is not positive", *duration)
		}
		if !cmd.Flags().Changed("seed") {
			*seed = uint64(rand.Uint32())
		}
		return a.withHandle(cmd, func(h *engine.Handle) error {
			out := cmd.OutOrStdout()
			printDevice(out, h.Device())
			fmt.Fprintf(out, "Running %d goroutines for %v with --seed %d\n\n", stress.Workers, *duration, *seed)
			open := func() (*engine.Handle, error) { return engine.New(a.config) }
			tallies, err := stress.Run(cmd.Context(), h, open, *seed, *duration)
			for _, tally := range tallies {
				fmt.Fprintf(out, "%-19s%v\n", tally.Name, tally.Counts)
			}
			return err
		})
	}
	return cmd
}
