package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vkblas/vkblas/internal/bench"
	"github.com/vkblas/vkblas/internal/engine"
)

func (a *app) benchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Time one call as rocblas-bench does, or the calls in a log",
		Example: `  vkblas-check bench -f nrm2_batched_ex -n 4096 --batch_count 100 --a_type f16_r --b_type f16_r --compute_type f32_r -v 1
  vkblas-check bench --replay bench.log
  vkblas-check bench --yaml profile.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			run, err := planBench(cmd)
			if err != nil {
				return err
			}
			return a.withHandle(cmd, func(h *engine.Handle) error {
				fmt.Fprintln(cmd.ErrOrStderr(), "Device:", h.Device().Name)
				return run(h)
			})
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().String("replay", "", "run the calls in this bench log `file`, or with - those on standard input")
	cmd.Flags().String("yaml", "", "run the calls in this profile or YAML `file`, or with - those on standard input")
	bench.AddFlags(cmd.Flags())
	cmd.MarkFlagsOneRequired("function", "replay", "yaml")
	cmd.MarkFlagsMutuallyExclusive("replay", "yaml")
	return cmd
}

// planBench reads all the input, so that a fault in it shows before the device is opened.
func planBench(cmd *cobra.Command) (run func(*engine.Handle) error, err error) {
	flags := cmd.Flags()
	file, read := flags.Lookup("replay"), bench.ReadLog
	if !file.Changed {
		file, read = flags.Lookup("yaml"), bench.ReadYAML
	}
	if !file.Changed {
		job, err := bench.NewJob(bench.FromFlags(flags))
		return func(h *engine.Handle) error { return job.Run(cmd.Context(), h, cmd.OutOrStdout()) }, err
	}
	workload, err := bench.ReadFile(file.Value.String(), cmd.InOrStdin(), read, bench.FromFlags(flags))
	return func(h *engine.Handle) error {
		return workload.Run(cmd.Context(), h, cmd.OutOrStdout(), cmd.ErrOrStderr())
	}, err
}
