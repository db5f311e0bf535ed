package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"

	"github.com/vkblas/vkblas/internal/harness"
)

// output is a flag that names a file to write, or "-" for standard output.
type output struct {
	flag, path string

	// stream is os.Stdout or os.Stderr if the path leads there. A rename would cut a file off from them.
	stream *os.File
	// target is the regular file that the path leads to. It is empty for a pipe or a device.
	target string
	isNew  bool
}

// addOutput defines an output's flag. The command must call prepare before it starts.
func addOutput(cmd *cobra.Command, name, usage string) *output {
	o := &output{flag: "--" + name}
	cmd.Flags().StringVar(&o.path, name, "", usage+" to this `file`, or with - to standard output")
	return o
}

// addJSONFlag is for a command whose only output is --json.
func addJSONFlag(cmd *cobra.Command) *output {
	o := addOutput(cmd, "json", "write a report")
	cmd.PreRunE = func(*cobra.Command, []string) error { return prepare("", o) }
	return o
}

// prepare refuses outputs that cannot be written, or that would replace each other or the file input.
// New files exist while it runs, so that the file system decides which spellings mean the same.
func prepare(input string, outputs ...*output) error {
	taken := map[string]fs.FileInfo{}
	taken["the input"], _ = os.Stat(input) // its reader reports a failure
	for _, o := range outputs {
		if o.path == "" {
			continue
		}
		file, err := o.locate()
		if o.isNew {
			defer os.Remove(o.target)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", o.flag, err)
		}
		for other, theirs := range taken {
			if os.SameFile(file, theirs) {
				return fmt.Errorf("%s is given twice, as %s and as %s", o.path, other, o.flag)
			}
		}
		taken[o.flag] = file
	}
	return nil
}

func (o *output) locate() (fs.FileInfo, error) {
	if o.path == "-" {
		o.stream = os.Stdout
		return os.Stdout.Stat()
	}
	old, statErr := os.Stat(o.path)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, _ := stream.Stat(); os.SameFile(old, info) {
			o.stream = stream
			return old, nil
		}
	}
	// A pipe's reader would take a trial for the end.
	if statErr == nil && !old.Mode().IsRegular() && !old.IsDir() {
		return old, nil
	}
	trial, err := os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	defer trial.Close()
	if o.target, err = filepath.EvalSymlinks(o.path); err != nil {
		return nil, err
	}
	o.isNew = errors.Is(statErr, fs.ErrNotExist)
	neighbour, err := os.CreateTemp(filepath.Dir(o.target), ".vkblas-check")
	if err != nil {
		return nil, fmt.Errorf("%s cannot be replaced: %w", o.path, err)
	}
	defer os.Remove(neighbour.Name())
	defer neighbour.Close()
	return trial.Stat()
}

// textBeside is where the text for people goes: out of the way, if an output takes standard output.
func textBeside(cmd *cobra.Command, outputs ...*output) io.Writer {
	for _, o := range outputs {
		if o.stream == os.Stdout {
			return cmd.ErrOrStderr()
		}
	}
	return cmd.OutOrStdout()
}

func (o *output) text(cmd *cobra.Command) io.Writer { return textBeside(cmd, o) }

// write is save for a report in JSON.
func (o *output) write(cmd *cobra.Command, report any, outcome error) error {
	return o.save(cmd, outcome, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	})
}

// save writes the output whole or not at all, if it was asked for. outcome is the run's error:
// the report of a wrong result replaces an old file, and that of a run that failed does not.
func (o *output) save(cmd *cobra.Command, outcome error, render func(io.Writer) error) error {
	if o.path == "" {
		return nil
	}
	var contents bytes.Buffer
	err := render(&contents)
	switch {
	case err != nil:
	case o.stream == os.Stdout:
		_, err = contents.WriteTo(cmd.OutOrStdout())
	case o.stream == os.Stderr:
		_, err = contents.WriteTo(cmd.ErrOrStderr())
	case o.target == "":
		err = os.WriteFile(o.path, contents.Bytes(), 0o666)
	case outcome != nil && !errors.Is(outcome, harness.ErrWrong) && !o.isNew:
		err = errors.New("the old file is kept, since the run failed")
	default:
		err = maybe.WriteFile(o.target, contents.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", o.flag, o.path, err)
	}
	return nil
}
