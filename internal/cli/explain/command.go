// Package explain is the command "muster explain". It reads a workload and its surroundings with the
// user's own credentials, and prints what package diagnosis makes of them.
package explain

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/diagnosis"
)

const long = `Say why a workload is not running: its state, then each cause with its evidence and
its remedy, then a map of its groups and ranks.

It only reads, with your own credentials, and works on workloads that Muster never touched.
It exits with 0 whatever the workload's state, and with 2 if it could not read the workload.`

const example = `  # Why is this JobSet not running?
  muster explain jobset/train

  # Follow a Job until it runs or ends.
  muster explain job/prepare -n research --watch

  # Get the first cause in a script.
  muster explain lws/serve -o json | jq -r '.causes[0].id'`

type options struct {
	catalog    admission.Catalog
	streams    genericiooptions.IOStreams
	connection *genericclioptions.ConfigFlags
	output     string
	watch      bool
}

// Command returns "muster explain".
func Command(streams genericiooptions.IOStreams, catalog admission.Catalog) *cobra.Command {
	o := &options{catalog: catalog, streams: streams, connection: genericclioptions.NewConfigFlags(true)}
	o.connection.CacheDir = nil // Nothing is written to disk.
	cmd := &cobra.Command{
		Use: "explain KIND/NAME", Short: "Say why a workload is not running", Long: long, Example: example,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: o.complete,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	cmd.Flags().StringVarP(&o.output, "output", "o", "text", "Output format: text or json")
	cmd.Flags().BoolVarP(&o.watch, "watch", "w", false, "Redraw until the workload runs or ends")
	o.connection.AddFlags(cmd.Flags())
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func (o *options) run(ctx context.Context, args []string) error {
	kindName, name, err := parseTarget(args)
	if err != nil {
		return err
	}
	printer, err := newPrinter(o.streams.Out, o.output, o.watch)
	if err != nil {
		return err
	}
	c, kind, err := o.connect(kindName)
	if err != nil {
		return err
	}
	explain := func(ctx context.Context) (*diagnosis.Report, error) {
		w, err := getWorkload(ctx, c, kind, name)
		if err != nil {
			return nil, err
		}
		snapshot, err := c.Snapshot(ctx, w)
		if err != nil {
			return nil, err
		}
		return diagnosis.Diagnose(snapshot), nil
	}
	if o.watch {
		return watch(ctx, 2*time.Second, explain, printer, o.streams.ErrOut)
	}
	report, err := explain(ctx)
	if err != nil {
		return err
	}
	return printer(report)
}

// parseTarget takes KIND/NAME or, as kubectl does, KIND NAME.
func parseTarget(args []string) (kind, name string, err error) {
	if len(args) == 0 {
		return "", "", errors.New("name a workload as KIND/NAME, such as jobset/train")
	}
	parts := strings.Split(strings.Join(args, "/"), "/")
	if len(parts) != 2 || parts[0] == "" || parts[1] == "" {
		return "", "", fmt.Errorf("%q is not one workload: write KIND/NAME, such as jobset/train", strings.Join(args, " "))
	}
	return parts[0], parts[1], nil
}
