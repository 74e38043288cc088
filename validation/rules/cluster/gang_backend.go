package cluster

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/validation"
)

var gangBackendRule = validation.Rule{
	ID: "gang-backend", Severity: validation.Error, Check: onThisCluster(checkGangBackend),
	Summary: "The workload would get a gang, but the back end's PodGroup CRD is not installed.",
	Remedy:  "Install the gang scheduler, name another back end, or turn the gang off.",
}

// Its pods would wait for it for ever.
func checkGangBackend(s *validation.Subject) field.ErrorList {
	backend, _ := s.Backend()
	if backend == nil || !s.Cluster.Lacks(backend.PodGroupResource()) {
		return nil
	}
	resource := backend.PodGroupResource()
	return field.ErrorList{clusterFault(s.AnnotationPath(api.AnnotationGang), fmt.Sprintf(
		`the gang back end %s needs the CRD %s (%s), which is not installed; install it, or set this to "false"`,
		backend.Name(), resource.GroupResource(), resource.Version))}
}
