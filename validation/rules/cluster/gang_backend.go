package cluster

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var gangBackendRule = validation.Rule{
	ID: "gang-backend", Severity: validation.Error, Check: onThisCluster(checkGangBackend),
	Summary: "The workload would get a gang, but the cluster does not serve the back end's PodGroups.",
	Remedy:  "Install the gang scheduler or switch its API on, name another back end, or turn the gang off.",
}

// Its pods would wait for it for ever.
func checkGangBackend(s *validation.Subject) field.ErrorList {
	backend := neededBackend(s)
	if backend == nil {
		return nil
	}
	if _, served := gang.Served(backend, s.Cluster.Lacks); served {
		return nil
	}
	var versions []string
	for _, version := range gang.Versions(backend) {
		versions = append(versions, version.PodGroupResource().Version)
	}
	resource := fmt.Sprintf("%s (%s)", backend.PodGroupResource().GroupResource(), strings.Join(versions, " or "))
	fault := "the CRD " + resource + ", which is not installed; install it"
	if enabling := backend.Traits().Enabling; enabling != "" {
		fault = "the API " + resource + ", which is not served; " + enabling
	}
	return field.ErrorList{clusterFault(s.AnnotationPath(api.AnnotationGang), fmt.Sprintf(`the gang back end %s needs %s, or set this to "false"`, backend.Name(), fault))}
}

// neededBackend returns the back end that Muster sends pods to, whoever makes their PodGroup, or nil.
func neededBackend(s *validation.Subject) gang.Backend {
	if backend, _ := s.Backend(); backend != nil || s.Record() == nil {
		return backend
	}
	shared := gang.Plan(s.Model(), s.Intent, &s.Record().Defaults)
	if !slices.ContainsFunc(s.Roles, func(role *workload.Role) bool {
		return gang.LeftToScheduler(shared, s.Model(), role) && role.Template.Spec.SchedulerName == shared.Scheduler
	}) {
		return nil
	}
	return gang.BackendNamed(shared.Backend)
}
