package validation

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
)

// checkObjectMetadata finds invalid labels and annotations, on the workload or on what is made from it.
func checkObjectMetadata(s *subject) (errs field.ErrorList) {
	for _, meta := range s.constraints().Metadata {
		if len(meta.Labels)+len(meta.Annotations) > 0 {
			errs = append(errs, apiserver.ValidateMetadata(meta.ObjectMeta, meta.Path)...)
		}
	}
	for _, err := range errs {
		reword(err)
	}
	return errs
}
