package admission

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// WithSource looks for the object that has a workload's templates, unless it has its own or that has been done.
// The error is a failure to ask. The workload is of use all the same.
func (a Admitter) WithSource(w *workload.Workload) (*workload.Workload, error) {
	if w.Source == nil || w.Source.JSON != nil || w.Source.Err != nil {
		return w, nil //nolint:nilerr // The first call has returned that error.
	}
	source := *w.Source
	source.Err = facts.ErrNotGiven
	// Nothing has validated the name yet, and it is going into a URL.
	if source.Kind != nil && len(content.IsDNS1123Subdomain(source.Name)) == 0 {
		lookup := facts.Lookup{Cluster: a.Cluster, Given: a.Given.Named, Namespace: w.Meta.Namespace}
		object, err := lookup.Get(facts.SourceKind(source.Kind), source.Name)
		if source.Err, source.Missing = err, errors.Is(err, facts.ErrNotFound); err == nil {
			source.JSON = jsondoc.Marshal(object)
		}
	}
	if source.Err == nil || source.Missing || errors.Is(source.Err, facts.ErrNotGiven) {
		return w.WithSource(&source), nil
	}
	return w.WithSource(&source), fmt.Errorf("read %s %q: %w", source.Kind.Kind, source.Name, source.Err)
}

// resolve gives a bare workload the roles of the delegate that it will have. Any other stays as it is.
func (a Admitter) resolve(w *workload.Workload) (*workload.Workload, defaulting.Result) {
	if w.Source == nil || w.Made != nil {
		return w, defaulting.Result{}
	}
	w, _ = a.WithSource(w)
	return defaulting.Resolve(w)
}

// resolveBoth takes one source for both versions, so that an edit of the source is never the update's fault.
func (a Admitter) resolveBoth(input validation.Input) validation.Input {
	input.Workload, _ = a.resolve(input.Workload)
	if source := input.Workload.Source; input.Old != nil && source != nil {
		input.Old, _ = a.resolve(input.Old.WithSource(source))
	}
	return input
}

// ValidateDelegate holds a delegate, as its controller or anyone else writes it, to its parent's limits and validations.
// The other rules have had their say, but the source may have changed since. The old one is nil on create.
func (a Admitter) ValidateDelegate(parent, made, old *workload.Workload, outgrown ...*workload.ChildObject) []validation.Finding {
	parent, _ = a.WithSource(parent)
	updated, before := parent.Through(made), parent
	if old != nil {
		before = parent.Through(old)
		old = before
	}
	return append(a.ValidateLimits(updated.WithChildren(outgrown...), before.WithChildren(outgrown...)), a.onlyValidations(updated, old)...)
}
