// Package status is the command "muster status". It diagnoses all workloads of a namespace or a cluster as
// "muster explain" does one, with the user's own credentials, and prints a row for each.
package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/cli/screen"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/policy"
)

const long = `List workloads with their state, the accelerators that they hold, and why they are not
running. Those that are stuck and hold the most come first.

It only reads, with your own credentials, and needs no Muster in the cluster.
It exits with 0 whatever it finds, and with 2 if it could list nothing.`

const example = `  # What is stuck, anywhere?
  muster status -A --stuck

  # Follow one team's workloads.
  muster status -n research -l team=vision --watch

  # Name those that have been stuck for an hour, in a script.
  muster status -A --for 1h -o json | jq -r '.workloads[].name'`

var formats = []string{"text", "wide", "json"}

type options struct {
	catalog    admission.Catalog
	streams    genericiooptions.IOStreams
	connection *genericclioptions.ConfigFlags

	everywhere, onlyStuck, watch bool
	selector, output             string
	stuckFor                     time.Duration
}

// Command returns "muster status".
func Command(streams genericiooptions.IOStreams, catalog admission.Catalog) *cobra.Command {
	o := &options{catalog: catalog, streams: streams, connection: genericclioptions.NewConfigFlags(true)}
	o.connection.CacheDir = nil // Nothing is written to disk.
	cmd := &cobra.Command{
		Use: "status", Short: "List workloads, which are stuck, and what they hold", Long: long, Example: example,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.onlyStuck = o.onlyStuck || cmd.Flags().Changed("for")
			if err := o.validate(args); err != nil {
				return err
			}
			return o.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&o.everywhere, "all-namespaces", "A", false, "List the workloads of all namespaces")
	flags.StringVarP(&o.selector, "selector", "l", "", "List only the workloads with these labels, such as team=vision")
	flags.BoolVar(&o.onlyStuck, "stuck", false, "List only the workloads that have been stuck for as long as --for says")
	flags.DurationVar(&o.stuckFor, "for", policy.DefaultStuckAfter, "How long they must have been stuck; implies --stuck")
	flags.StringVarP(&o.output, "output", "o", formats[0], "Output format: "+strings.Join(formats, ", "))
	flags.BoolVarP(&o.watch, "watch", "w", false, "Redraw until interrupted")
	o.connection.AddFlags(flags)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func (o *options) validate(args []string) error {
	switch namespace := *o.connection.Namespace; {
	case len(args) > 0:
		return fmt.Errorf("status takes no argument, and got %q; narrow it with -n or -l, or use \"muster explain KIND/NAME\"", args[0])
	case !slices.Contains(formats, o.output):
		return fmt.Errorf("unknown output format %q; choose text, wide or json", o.output)
	case o.stuckFor < 0:
		return errors.New("--for must not be negative")
	case namespace != "" && len(content.IsDNS1123Label(namespace)) > 0:
		return fmt.Errorf("%q is not the name of a namespace", namespace)
	}
	if _, err := labels.Parse(o.selector); err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	return nil
}

func (o *options) run(ctx context.Context) error {
	reader, err := cluster.Connect(o.connection, o.catalog)
	if err == nil {
		err = reader.Discover()
	}
	if err != nil {
		return err
	}
	namespace := reader.Namespace
	if o.everywhere {
		namespace = metav1.NamespaceAll
	}
	read := func(ctx context.Context) (*Listing, error) {
		listing, err := list(ctx, reader.Survey(namespace), o.selector)
		if err == nil && o.onlyStuck {
			listing.keepStuckSince(time.Now().Add(-o.stuckFor))
		}
		return listing, err
	}
	show := o.printer(namespace)
	if o.watch {
		return screen.Watch[*Listing]{Interval: 2 * time.Second, Read: read, Show: show, Notices: o.streams.ErrOut}.Run(ctx)
	}
	listing, err := read(ctx)
	if err != nil {
		return err
	}
	return show(listing)
}

// printer writes the notes to standard error, unless a redraw would wipe them.
func (o *options) printer(namespace string) func(*Listing) error {
	out := o.streams.Out
	t := table{namespace: namespace, wide: o.output == "wide"}
	if o.onlyStuck {
		t.stuckFor = &o.stuckFor
	}
	redraws := o.watch && o.output != "json" && screen.Redraws(out)
	show := screen.Printer(out, o.watch, func(l *Listing) string {
		if !redraws {
			return t.text(l, time.Now())
		}
		width, height := screen.Size(out)
		return t.screenful(l, time.Now(), width, height)
	})
	if o.output == "json" {
		show = screen.OnChange(func(l *Listing) error { return report.WriteJSON(out, l) })
	}
	note := screen.OnChange(func(notes []string) (err error) {
		for _, note := range notes {
			err = errors.Join(err, report.Notices(o.streams.ErrOut, report.Notice{Severity: report.Note, Message: note}))
		}
		return err
	})
	return func(l *Listing) error {
		if err := show(l); err != nil || redraws {
			return err
		}
		return note(l.Notes)
	}
}
