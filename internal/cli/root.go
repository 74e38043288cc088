// Package cli holds Muster's command line: the root command, and the commands that work on files.
package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/explain"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/cli/status"
	"github.com/muster-dev/muster/internal/server"
	"github.com/muster-dev/muster/internal/version"
)

const (
	exitClean    = 0
	exitFindings = 1
	exitBroken   = 2
)

// A command returns one of these once it has printed all there is to say.
var (
	errFindings   = errors.New("there are findings")
	errIncomplete = errors.New("some input was not checked")
)

// Run runs the command that args name, and returns the exit code. args[0] is the program's name.
func Run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	root := rootCommand(streams, admission.Builtin())
	program, args := strings.TrimSuffix(filepath.Base(args[0]), ".exe"), args[1:]
	if strings.HasPrefix(program, "kubectl") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl muster"}
	}
	if strings.HasPrefix(program, "kubectl_complete-") { // The name under which kubectl asks a plugin for completions.
		args = slices.Concat([]string{cobra.ShellCompRequestCmd}, args)
	}
	root.SetArgs(args)

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case !errors.Is(err, errIncomplete):
		message := strings.Join(strings.Fields(err.Error()), " ")
		_ = report.Notices(streams.ErrOut, report.Notice{Severity: report.Error, Message: message})
	}
	return exitBroken
}

func rootCommand(streams genericiooptions.IOStreams, catalog admission.Catalog) *cobra.Command {
	root := &cobra.Command{
		Use:   "muster",
		Short: "Check, complete and gang-schedule batch and training workloads on Kubernetes",
		Example: `  # Find what would keep a job from running, with no cluster
  muster check train.yaml

  # Ask why a job is not running
  muster explain jobset/train

  # Find every stuck job, and what it holds
  muster status -A --stuck`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	for _, cmd := range []*cobra.Command{
		checkCommand(streams, catalog), renderCommand(streams, catalog), explain.Command(streams, catalog), status.Command(streams, catalog),
		testCommand(streams, catalog), server.Command(catalog),
	} {
		root.AddCommand(withKindsFlag(cmd, catalog.Kinds))
	}
	root.AddCommand(rulesCommand(streams, catalog.Rules), versionCommand(streams))
	return root
}

func versionCommand(streams genericiooptions.IOStreams) *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version of this build",
		Example:           "  muster version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(streams.Out, "muster", version.String())
			return err
		},
	}
}
