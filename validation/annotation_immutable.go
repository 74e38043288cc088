package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// checkImmutableAnnotations finds an update that asks for another plan where the templates cannot follow.
func checkImmutableAnnotations(s *subject) field.ErrorList {
	if s.old == nil || s.old.record() == nil || s.Kind.Edits != workload.EditsRefused {
		return nil
	}
	var errs field.ErrorList
	for _, key := range changedAnnotations(s) {
		errs = append(errs, field.Forbidden(s.annotationPath(key),
			"this shaped the pod template, which is immutable in a "+s.Kind.Kind+"; delete the workload and create it again"))
	}
	return errs
}

// changedAnnotations returns the annotations that shape a plan, and that the update changes.
func changedAnnotations(s *subject) []string {
	return slices.DeleteFunc(intent.ShapingKeys(), func(key string) bool {
		before, _, _ := s.old.Annotation(key)
		after, _, _ := s.Annotation(key)
		return before == after
	})
}
