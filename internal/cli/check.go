package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/report"
)

type checkOptions struct {
	inputOptions
	connection connection
	strict     bool
	output     choice
	// allNamespaces widens --live.
	allNamespaces bool
}

func checkCommand(streams genericiooptions.IOStreams, catalog admission.Catalog) *cobra.Command {
	o := checkOptions{inputOptions: inputOptions{catalog: catalog}}
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Find what would keep workloads from running",
		Long: `Give the verdict that admission would give, with the line and column of each finding.

A PATH is a YAML or JSON file, a folder of them, or - for standard input. No cluster is
contacted without --cluster.

The exit code is 0 without errors, 1 with errors, and 2 if some input could not be checked, or
the cluster's policies could not be read.`,
		Example: `  # Files and folders, under the platform's policies
  muster check train.yaml jobs/ --policy policies/

  # A chart
  helm template ./chart | muster check -

  # What is running already
  muster check --cluster --live -A

  # Against the cluster's nodes, quotas and policies
  muster check --cluster train.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd.Context(), args, streams)
		},
	}
	o.addTo(cmd)
	o.output.addTo(cmd, "output", "o", "the format", "text", "json", "sarif", "github")
	cmd.Flags().BoolVar(&o.strict, "strict", false, "exit with 1 on warnings too")
	cmd.Flags().BoolVar(&o.live, "live", false, "with --cluster, check the workloads that are in it, in place of files")
	cmd.Flags().BoolVarP(&o.allNamespaces, "all-namespaces", "A", false, "with --live, those of every namespace")
	o.connection.addTo(cmd)
	cmd.Flags().SortFlags = false // Muster's own flags come before kubectl's.
	return cmd
}

func (o *checkOptions) run(ctx context.Context, args []string, streams genericiooptions.IOStreams) error {
	if o.live && !o.connection.wanted || o.allNamespaces && !o.live {
		return errors.New("--live needs --cluster, and --all-namespaces needs both")
	}
	b, err := openBatch(ctx, &o.inputOptions, args, streams.In)
	if err != nil {
		return err
	}
	check := o.checkFiles
	if o.live {
		check = o.checkLive
	}
	if err := cmp.Or(check(ctx, b), ctx.Err()); err != nil {
		return err
	}
	if err := b.checkPolicies(); err != nil {
		return err
	}

	policies, err := b.policySet()
	if err != nil {
		return err
	}
	b.report.Rules = append(describeRules(o.catalog.Rules), describeValidations(policies)...)
	slices.SortStableFunc(b.report.Results, func(x, y report.Result) int { return cmp.Compare(x.File, y.File) })
	if err := report.Formats[o.output.value](streams.Out, &b.report); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	_ = report.Notices(streams.ErrOut, b.report.Notices...)
	_ = report.Counts(streams.ErrOut, b.report.Summary.Counts)
	fmt.Fprintln(streams.ErrOut, report.Plain(b.report.Summary.String()))
	return b.exitStatus(o.strict)
}

func (o *checkOptions) checkFiles(ctx context.Context, b *batch) error {
	if err := o.connection.consult(ctx, b); err != nil {
		return err
	}
	b.audits = true
	judgements, err := b.judgements(ctx)
	if err != nil {
		return err
	}
	for j := range judgements {
		b.report.Add(j.Result)
	}
	return nil
}
