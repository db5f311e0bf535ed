package main

import "github.com/spf13/cobra"

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{Use: "vkblas-check", Short: "Validate vkblas on this machine's best device", Args: cobra.NoArgs}
}
