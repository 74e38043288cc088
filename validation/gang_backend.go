package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// checkGangBackend finds a gang whose PodGroup cannot be created. Its pods would wait for it for ever.
func checkGangBackend(s *subject) field.ErrorList {
	_, backend := plannedBackend(s)
	if backend == nil || !s.cluster.Lacks(backend.PodGroupResource()) {
		return nil
	}
	resource := backend.PodGroupResource()
	_, path, _ := s.Annotation(api.AnnotationGang)
	return field.ErrorList{clusterFault(path, fmt.Sprintf(
		`the gang back end %s needs the CRD %s (%s), which is not installed; install it, or set this to "false"`,
		backend.Name(), resource.GroupResource(), resource.Version))}
}

// plannedBackend returns the settings that a workload's gangs share and their back end, or nil if it gets no gang.
func plannedBackend(s *subject) (*plan.Gang, gang.Backend) {
	for _, role := range s.Roles {
		if planned := plannedGang(s, role); planned != nil {
			return planned, gang.BackendNamed(planned.Backend)
		}
	}
	return nil, nil
}

func plannedGang(s *subject, role *workload.Role) *plan.Gang {
	if p := s.plan(role); p != nil {
		return p.Gang
	}
	return nil
}
