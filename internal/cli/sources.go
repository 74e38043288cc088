package cli

import (
	"errors"
	"fmt"
	"iter"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/workload"
)

// notingSources says, once for each, which objects with a workload's templates were not to be had.
func (b *batch) notingSources(judgements iter.Seq[judgement]) iter.Seq[judgement] {
	return func(yield func(judgement) bool) {
		noted := sets.New[string]()
		for j := range judgements {
			if lack := j.lackOfSource; lack.Message != "" && !noted.Has(lack.Message) {
				noted.Insert(lack.Message)
				b.notice(lack.Severity, manifest.Position{File: j.File}, lack.Message)
			}
			if !yield(j) {
				return
			}
		}
	}
}

// lackOfSource leaves to the rules a source that cannot exist.
func lackOfSource(w *workload.Workload) (report.Severity, string) {
	if w == nil || w.Source == nil || w.Source.Err == nil || w.Source.Missing || w.Source.Kind == nil || w.Source.Name == "" {
		return "", ""
	}
	lack := fmt.Sprintf("only the %s's own fields are checked, since the %s %q", w.Kind.DisplayName(), w.Source.Kind.Kind, w.Source.Name)
	if errors.Is(w.Source.Err, facts.ErrNotGiven) {
		return report.Note, lack + " is not among the inputs; add it, or pass --cluster"
	}
	return report.Error, fmt.Sprintf("%s cannot be read: %v", lack, w.Source.Err)
}
