package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/declared"
	"github.com/muster-dev/muster/workload/kinds"
)

// withKindsFlag gives a command --kinds. The registry, which the command shares, gets those kinds before it runs.
func withKindsFlag(cmd *cobra.Command, registry *workload.Registry) *cobra.Command {
	paths := cmd.Flags().StringArray("kinds", nil, "a file or folder of WorkloadKinds, which describe more kinds; may be repeated")
	utilruntime.Must(cmd.RegisterFlagCompletionFunc("kinds", cobra.FixedCompletions(manifest.Extensions, cobra.ShellCompDirectiveFilterFileExt)))
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		for _, path := range *paths {
			extended, err := readKinds(cmd.Context(), registry, path)
			if err != nil {
				return err
			}
			*registry = *extended
		}
		return nil
	}
	return cmd
}

// readKinds adds those of one path of --kinds, and passes over other objects in it.
func readKinds(ctx context.Context, known *workload.Registry, path string) (*workload.Registry, error) {
	if path == manifest.StdinPath {
		return nil, errors.New("--kinds takes a file or a folder, and not standard input")
	}
	input, extended := manifest.Reader{}.Read(ctx, []string{path}), known
	if len(input.Problems) > 0 {
		return nil, readError("kinds", input.Problems[0].Position, input.Problems[0].Message)
	}
	for _, d := range input.Documents {
		var errs field.ErrorList
		switch gvk := d.GroupVersionKind(); {
		case gvk == declared.DocumentKind:
			if extended, errs = addKind(extended, d); len(errs) > 0 {
				return nil, firstFault("kinds", d, errs)
			}
		case gvk != policyKind && (gvk.Group == policyKind.Group || manifest.Resembles(d.Kind, declared.DocumentKind.Kind)):
			return nil, readError("kinds", d.Layout().Find("apiVersion"),
				fmt.Sprintf("a kind is declared with the apiVersion %s and the kind %s", declared.DocumentKind.GroupVersion(), declared.DocumentKind.Kind))
		}
	}
	if extended == known {
		return nil, readError("kinds", manifest.Position{File: path}, "it holds no "+declared.DocumentKind.Kind)
	}
	return extended, nil
}

// addKind is strict, since a misspelled count would hold nobody to a limit.
func addKind(known *workload.Registry, d *manifest.Document) (*workload.Registry, field.ErrorList) {
	var kind declared.WorkloadKind
	faults := d.Decode(&kind)
	if len(faults.Malformed) > 0 {
		return nil, faults.Malformed
	}
	extended, errs := declared.Add(known, kind.Spec)
	return extended, slices.Concat(faults.Unknown, faults.Duplicate, errs)
}

// checkStrayKind checks a WorkloadKind among the workloads, by itself. Only --kinds applies one.
func (b *batch) checkStrayKind(d *manifest.Document) {
	b.report.Summary.Kinds++
	if _, errs := addKind(kinds.Builtin(), d); len(errs) > 0 {
		b.report.Add(resultOf(d, "", malformed(errs)))
	}
}
