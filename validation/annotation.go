package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
)

// checkAnnotations finds Muster annotations that it cannot act on.
func checkAnnotations(s *subject) field.ErrorList {
	errs := slices.Clone(s.intentErrors)
	for _, id := range s.intent.IgnoreWarnings {
		if s.rules.named(id) == nil {
			errs = append(errs, field.Invalid(s.annotationPath(api.AnnotationIgnoreWarnings), id, s.rules.noSuchRule(id)))
		}
	}
	if len(s.Fields.RestartGroup) > 0 || s.Fields.MaxRestarts != nil {
		return errs
	}
	for _, key := range []string{api.AnnotationRestart, api.AnnotationMaxRestarts} {
		if _, path, found := s.Annotation(key); found {
			errs = append(errs, field.Forbidden(path.Field(), "the controller of a "+s.Kind.Kind+" cannot recreate a whole group; remove this annotation"))
		}
	}
	return errs
}

func (s *subject) annotationPath(key string) *field.Path {
	_, path, _ := s.Annotation(key)
	return path.Field()
}
