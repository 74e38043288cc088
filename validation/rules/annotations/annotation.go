package annotations

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
)

var annotationRule = validation.Rule{
	ID: "annotation", Severity: validation.Error, Check: checkAnnotations,
	Summary: "A muster.dev annotation is unknown, has a bad value, or asks for what the kind cannot do.",
	Remedy:  "Use the key or value that the message suggests, or remove the annotation.",
}

func checkAnnotations(s *validation.Subject) field.ErrorList {
	errs := slices.Clone(s.IntentErrors)
	for _, id := range s.Intent.IgnoreWarnings {
		if s.Rules.Named(id) == nil && !policy.IsValidation(id) { // A policy may be gone before the workload is.
			errs = append(errs, field.Invalid(s.AnnotationPath(api.AnnotationIgnoreWarnings).Field(), id, s.Rules.NoSuchRule(id)))
		}
	}
	if len(s.Fields.RestartGroup) > 0 || s.Fields.MaxRestarts != nil {
		return errs
	}
	for _, key := range []string{api.AnnotationRestart, api.AnnotationMaxRestarts} {
		if _, path, found := s.Annotation(key); found {
			errs = append(errs, field.Forbidden(path.Field(), "the controller of a "+s.Kind.DisplayName()+" cannot recreate a whole group; remove this annotation"))
		}
	}
	return errs
}
