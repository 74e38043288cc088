// Package cli holds Muster's command line: the root command, and the commands that work on files.
package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/server"
	"github.com/muster-dev/muster/internal/version"
)

// Run runs the command that args name, and returns the exit code. args[0] is the program's name.
func Run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	root := &cobra.Command{Use: "muster", SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(&cobra.Command{Use: "version", Run: func(*cobra.Command, []string) { fmt.Fprintln(streams.Out, version.String()) }})
	root.AddCommand(server.Command())
	root.SetArgs(args[1:])
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(streams.ErrOut, "error:", err)
		return 2
	}
	return 0
}
