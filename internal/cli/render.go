package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/manifest"
	"github.com/muster-dev/muster/internal/render"
	"github.com/muster-dev/muster/internal/report"
)

// defaultMaxPods is above the hosts of the largest TPU slice.
const defaultMaxPods = 4096

type renderOptions struct {
	inputOptions
	pods    bool
	maxPods int
	diff    bool
	output  choice
}

func renderCommand(streams genericiooptions.IOStreams) *cobra.Command {
	var o renderOptions
	cmd := &cobra.Command{
		Use:   "render PATH...",
		Short: "Show workloads as they would be stored, and their pods",
		Long: `Show each workload as it would be stored once Muster has admitted it.

A PATH is a YAML or JSON file, a folder of them, or - for standard input. Findings go to standard
error. A workload that would be refused is left out, and the exit code is then 1.`,
		Example: `  # What Muster adds, and the policy behind each addition
  muster render --diff --policy policies/ train.yaml

  # Each pod as the scheduler would see it, with its PodGroup
  muster render --pods --gang-backend volcano train.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.maxPods < 1 {
				return errors.New("--max-pods must be at least 1")
			}
			if err := o.complete(args); err != nil {
				return err
			}
			return o.run(cmd.Context(), streams)
		},
	}
	o.addTo(cmd)
	o.output.addTo(cmd, "output", "o", "the format", "yaml", "json")
	cmd.Flags().BoolVar(&o.pods, "pods", false, "add the pods, and the objects that Muster would create for them")
	cmd.Flags().IntVar(&o.maxPods, "max-pods", defaultMaxPods, "the most pods to show for one workload")
	cmd.Flags().BoolVar(&o.diff, "diff", false, "show only what Muster adds")
	return cmd
}

func (o *renderOptions) run(ctx context.Context, streams genericiooptions.IOStreams) error {
	b, err := readBatch(ctx, &o.inputOptions, streams.In)
	if err != nil {
		return err
	}
	rendered, failures := make([]render.Rendering, len(b.workloads)), make([]error, len(b.workloads))
	err = b.admit(ctx, func(i int, subject report.Subject, outcome admission.Outcome) {
		rendered[i], failures[i] = o.render(subject, outcome)
	})
	if err != nil {
		return err
	}
	var objects []render.Object
	for i, c := range b.workloads {
		objects = append(objects, rendered[i].Objects...)
		b.noteRendering(c, rendered[i], failures[i])
	}
	if err := o.write(streams.Out, objects); err != nil {
		return fmt.Errorf("write the objects: %w", err)
	}
	_ = report.Text(streams.ErrOut, &b.report)
	_ = report.Notices(streams.ErrOut, b.report.Notices...)
	return b.verdict(false)
}

func (b *batch) noteRendering(c candidate, rendering render.Rendering, failure error) {
	at, subject := manifest.Position{File: c.File()}, subjectOf(c.Document, "")
	if failure != nil {
		b.notice(report.Error, at, fmt.Sprintf("%s: %v", subject, failure))
	}
	if rendering.OmittedPods != nil {
		b.notice(report.Warning, at, fmt.Sprintf("%s: %d more pods are not shown; raise --max-pods to see them", subject, rendering.OmittedPods))
	}
}

func (o *renderOptions) render(subject report.Subject, outcome admission.Outcome) (render.Rendering, error) {
	switch {
	case o.pods:
		return render.WithPods(subject, outcome, o.maxPods)
	case o.diff:
		// Much of a policy is added only to pods, and a diff without it would mislead.
		return render.WithSamples(subject, outcome)
	default:
		return render.Alone(subject, outcome), nil
	}
}

func (o *renderOptions) write(to io.Writer, objects []render.Object) error {
	switch asJSON := o.output.value == "json"; {
	case o.diff && asJSON:
		return render.DiffJSON(to, objects)
	case o.diff:
		return render.Diff(to, objects)
	case asJSON:
		return render.JSON(to, objects)
	default:
		return render.YAML(to, objects)
	}
}
