package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/render"
	"github.com/muster-dev/muster/internal/cli/report"
)

// defaultMaxPods is above the hosts of the largest TPU slice.
const defaultMaxPods = 4096

type renderOptions struct {
	inputOptions
	connection connection
	pods       bool
	maxPods    int
	diff       bool
	output     choice
}

func renderCommand(streams genericiooptions.IOStreams, catalog admission.Catalog) *cobra.Command {
	o := renderOptions{inputOptions: inputOptions{catalog: catalog}}
	cmd := &cobra.Command{
		Use:   "render PATH...",
		Short: "Show workloads as they would be stored, and their pods",
		Long: `Show each workload as it would be stored once Muster has admitted it.

A PATH is a YAML or JSON file, a folder of them, or - for standard input. Findings go to standard
error. A workload that would be refused is left out, and the exit code is then 1.`,
		Example: `  # What Muster adds, and the policy behind each addition
  muster render --diff --policy policies/ train.yaml

  # The same under the cluster's policies
  muster render --diff --cluster train.yaml

  # Each pod as the scheduler would see it, with its PodGroup
  muster render --pods --gang-backend volcano train.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.maxPods < 1 {
				return errors.New("--max-pods must be at least 1")
			}
			return o.run(cmd.Context(), args, streams)
		},
	}
	o.addTo(cmd)
	o.output.addTo(cmd, "output", "o", "the format", "yaml", "json")
	cmd.Flags().BoolVar(&o.pods, "pods", false, "add the pods, and the objects that Muster would create for them")
	cmd.Flags().IntVar(&o.maxPods, "max-pods", defaultMaxPods, "the most pods to show for one workload")
	cmd.Flags().BoolVar(&o.diff, "diff", false, "show only what Muster adds")
	o.connection.addTo(cmd)
	cmd.Flags().SortFlags = false // Muster's own flags come before kubectl's.
	return cmd
}

func (o *renderOptions) run(ctx context.Context, args []string, streams genericiooptions.IOStreams) error {
	b, err := openBatch(ctx, &o.inputOptions, args, streams.In)
	if err != nil {
		return err
	}
	if err := o.connection.consult(ctx, b); err != nil {
		return err
	}
	b.keepsOutcomes = true
	judgements, err := b.judgements(ctx)
	if err != nil {
		return err
	}
	if err := cmp.Or(o.write(ctx, streams.Out, o.objects(b, judgements)), ctx.Err()); err != nil {
		return fmt.Errorf("write the objects: %w", err)
	}
	_ = report.Text(streams.ErrOut, &b.report)
	_ = report.Notices(streams.ErrOut, b.report.Notices...)
	return b.exitStatus(false)
}

// objects yields what comes of the workloads that are admitted, and adds all findings to the report.
func (o *renderOptions) objects(b *batch, judgements iter.Seq[judgement]) iter.Seq[render.Object] {
	return func(yield func(render.Object) bool) {
		for j := range judgements {
			if b.report.Add(j.Result); j.Refused() {
				continue
			}
			at := manifest.Position{File: j.File}
			for object, err := range o.render(j) {
				if err != nil {
					b.notice(report.Error, at, fmt.Sprintf("%s: %v", j.Subject, err))
				} else if !yield(object) {
					return
				}
			}
			if omitted := render.OmittedPods(j.outcome.Workload, o.maxPods); o.pods && omitted.Sign() > 0 {
				b.notice(report.Warning, at, fmt.Sprintf("%s: %d more pods are not shown; raise --max-pods to see them", j.Subject, omitted))
			}
		}
	}
}

func (o *renderOptions) render(j judgement) render.Rendering {
	r := render.New(j.Subject, j.outcome, j.admitter.Predict(j.outcome.Workload))
	switch {
	case o.pods:
		return r.WithPods(o.maxPods)
	case o.diff:
		// Much of a policy is added only to pods, and a diff without it would mislead.
		return r.WithSamples
	default:
		return r.Alone
	}
}

func (o *renderOptions) write(ctx context.Context, to io.Writer, objects iter.Seq[render.Object]) error {
	switch asJSON := o.output.value == "json"; {
	case o.diff && asJSON:
		return render.DiffJSON(to, objects)
	case o.diff:
		return render.Diff(to, objects)
	case asJSON:
		return render.JSON(to, objects)
	default:
		return render.YAML(ctx, to, objects)
	}
}
