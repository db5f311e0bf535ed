package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/vkblas/vkblas/internal/check"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/vk"
)

// message is news of a check: first the device, then its cases, and last any error that ended it.
type message struct {
	Device *vk.Info `json:",omitempty"`
	check.Event
	Error string `json:",omitempty"`
}

// messagePrefix tells a worker's lines from what a driver prints.
const messagePrefix = "vkblas-check "

func (a *app) checkHere(cmd *cobra.Command, plan check.Plan, tell func(message)) error {
	return a.withHandle(cmd, func(h *engine.Handle) error {
		tell(message{Device: new(h.Device())})
		return plan.RunByType(cmd.Context(), a.config, func(e check.Event) { tell(message{Event: e}) })
	})
}

func (a *app) serveCheck(cmd *cobra.Command, plan check.Plan) error {
	tell := func(m message) {
		line, _ := json.Marshal(m) // it holds only texts and finite numbers
		fmt.Fprintf(cmd.OutOrStdout(), "\n%s%s\n", messagePrefix, line)
	}
	if err := a.checkHere(cmd, plan, tell); err != nil {
		tell(message{Error: err.Error()})
	}
	return nil
}

// runCheck runs the cases in a second process, so that this one outlives a driver that crashes or hangs.
func (a *app) runCheck(cmd *cobra.Command, plan check.Plan, tell func(message)) error {
	if a.config.Private != nil {
		return a.checkHere(cmd, plan, tell) // a private device cannot be handed on
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	worker := exec.CommandContext(cmd.Context(), self, "--worker")
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if list, ok := f.Value.(pflag.SliceValue); ok {
			worker.Args = append(worker.Args, "--"+f.Name+"="+strings.Join(list.GetSlice(), ","))
		} else if f.Name != "json" && f.Name != "markdown" {
			worker.Args = append(worker.Args, "--"+f.Name+"="+f.Value.String())
		}
	})
	// A driver's compiler briefly takes hundreds of megabytes, which glibc would keep for each thread that has called it.
	worker.Env, worker.Stderr = append(os.Environ(), "MALLOC_ARENA_MAX=2"), cmd.ErrOrStderr()
	output, err := worker.StdoutPipe()
	if err = cmp.Or(err, worker.Start()); err != nil {
		return err
	}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		var m message
		switch text, ours := strings.CutPrefix(lines.Text(), messagePrefix); {
		case !ours || json.Unmarshal([]byte(text), &m) != nil:
		case m.Error != "":
			err = errors.New(m.Error)
		default:
			tell(m)
		}
	}
	_ = output.Close() // or a line too long to scan would block the worker
	if died := worker.Wait(); died != nil {
		return fmt.Errorf("the process that ran the cases died, most likely in the driver: %w", died)
	}
	return err
}
