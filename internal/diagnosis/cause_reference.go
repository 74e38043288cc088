package diagnosis

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

var notFound = regexp.MustCompile(`\b(secret|configmap) "([^"]+)" not found`)

// references returns what is worth looking up: the accounts of pods that do not exist, and the volumes
// of one pod in each role that is being set up. For all else, the kubelet names the fault in the status.
func (s *subject) references() []Reference {
	references, asked := sets.New[Reference](), sets.New[*workload.Role]()
	for _, role := range s.shortRoles() {
		if name := cmp.Or(role.Template.Spec.ServiceAccountName, role.Template.Spec.DeprecatedServiceAccount); name != "" {
			references.Insert(Reference{Resource: serviceAccounts, Name: name})
		}
	}
	for _, p := range s.pods {
		if p.beingSetUp() && !asked.Has(p.role) {
			asked.Insert(p.role)
			references.Insert(mounted(p)...)
		}
	}
	return slices.SortedFunc(maps.Keys(references), func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Name, b.Name))
	})
}

// mounted returns the Secrets and ConfigMaps that the kubelet must mount before any container starts.
func mounted(p *pod) (references []Reference) {
	resources := map[string]string{podspec.Secret: secrets, podspec.ConfigMap: configMaps}
	for _, need := range podspec.MountedNeeds(&p.Spec, nil) {
		references = append(references, Reference{Resource: resources[need.Kind], Name: need.Name})
	}
	return references
}

func findMissingReferences(s *subject) []Cause {
	return causeOfEach(s.in(PodStarting, PodStuck), s.missingReference)
}

func (s *subject) missingReference(p *pod) *Cause {
	if p.beingSetUp() {
		for _, reference := range mounted(p) {
			if slices.Contains(s.Missing, reference) {
				return s.referenceCause(reference, []string{"The pod mounts it as a volume."})
			}
		}
	}
	message := s.setupMessage(p)
	if match := notFound.FindStringSubmatch(message); match != nil {
		return s.referenceCause(Reference{Resource: match[1] + "s", Name: match[2]}, quote("Kubelet", message))
	}
	return nil
}

func (s *subject) referenceCause(reference Reference, evidence []string) *Cause {
	id, kind := "missing-secret", "Secret"
	if reference.Resource == configMaps {
		id, kind = "missing-config-map", "ConfigMap"
	}
	return &Cause{
		ID: id, Summary: fmt.Sprintf("The %s %q does not exist", kind, reference.Name), Evidence: evidence,
		Remedy: fmt.Sprintf("Create it in the namespace %s, and the pods go on by themselves. Or correct the name.", s.w.Meta.Namespace),
	}
}
