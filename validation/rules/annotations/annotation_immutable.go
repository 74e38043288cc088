package annotations

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

var annotationImmutableRule = validation.Rule{
	ID: "annotation-immutable", Severity: validation.Error, Check: checkImmutableAnnotations, JudgesUpdates: true,
	Summary: "An update changes an annotation that shaped pod templates which cannot change.",
	Remedy:  "Delete the workload and create it again.",
}

func checkImmutableAnnotations(s *validation.Subject) field.ErrorList {
	if s.Old == nil || s.Old.Record() == nil || s.Kind.Edits != workload.EditsRefused {
		return nil
	}
	var errs field.ErrorList
	for _, key := range changedAnnotations(s) {
		errs = append(errs, field.Forbidden(s.AnnotationPath(key).Field(),
			"this shaped the pod template, which is immutable in a "+s.Kind.DisplayName()+"; delete the workload and create it again"))
	}
	return errs
}

// changedAnnotations returns the annotations that shape a plan, and that the update changes.
func changedAnnotations(s *validation.Subject) []string {
	return slices.DeleteFunc(intent.ShapingKeys(), func(key string) bool {
		before, _, _ := s.Old.Annotation(key)
		after, _, _ := s.Annotation(key)
		return before == after
	})
}
