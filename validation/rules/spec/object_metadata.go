package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/validation"
)

var objectMetadataRule = validation.Rule{
	ID: "object-metadata", Severity: validation.Error, Check: checkObjectMetadata,
	Summary: "A label or annotation of the workload, or of a Job or claim made from it, is invalid.",
	Remedy:  "Keep a label's value within 63 characters, with a letter or digit at each end.",
}

func checkObjectMetadata(s *validation.Subject) (errs field.ErrorList) {
	for _, meta := range s.Demands().Metadata {
		if len(meta.Labels)+len(meta.Annotations) > 0 {
			errs = append(errs, apiserver.ValidateMetadata(meta.ObjectMeta, meta.Path)...)
		}
	}
	for _, err := range errs {
		validation.Reword(err)
	}
	return errs
}
