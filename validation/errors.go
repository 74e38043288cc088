package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
)

// Selected returns the errors that pass a test, and leaves the list as it is.
func Selected(errs field.ErrorList, keep func(*field.Error) bool) (kept field.ErrorList) {
	for _, err := range errs {
		if keep(err) {
			kept = append(kept, err)
		}
	}
	return kept
}

// FirstPerField keeps one error for each field.
func FirstPerField(errs field.ErrorList) field.ErrorList {
	seen := sets.New[string]()
	return Selected(errs, func(err *field.Error) bool {
		defer seen.Insert(err.Field)
		return !seen.Has(err.Field)
	})
}

// HasField says whether an error is about a field, or one below it.
func HasField(errs field.ErrorList, path *field.Path) bool {
	parent := path.String()
	return slices.ContainsFunc(errs, func(err *field.Error) bool { return apiserver.Under(err.Field, parent) })
}

// NotAmong returns the errors about fields that none of the others is about.
func NotAmong(others, errs field.ErrorList) field.ErrorList {
	taken := sets.New[string]()
	for _, other := range others {
		taken.Insert(other.Field)
	}
	return Selected(errs, func(err *field.Error) bool { return !taken.Has(err.Field) })
}
