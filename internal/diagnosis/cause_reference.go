package diagnosis

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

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
	need := func(resource, name string, optional *bool) {
		if !ptr.Deref(optional, false) && name != "kube-root-ca.crt" { // Every namespace gets that one.
			references = append(references, Reference{Resource: resource, Name: name})
		}
	}
	// The kubelet skips a volume that no container mounts.
	for _, volume := range filter(p.Spec.Volumes, func(v corev1.Volume) bool { return podspec.Mounts(&p.Spec, v.Name) }) {
		if source := volume.Secret; source != nil {
			need(secrets, source.SecretName, source.Optional)
		}
		if source := volume.ConfigMap; source != nil {
			need(configMaps, source.Name, source.Optional)
		}
		for _, source := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			if source.Secret != nil {
				need(secrets, source.Secret.Name, source.Secret.Optional)
			}
			if source.ConfigMap != nil {
				need(configMaps, source.ConfigMap.Name, source.ConfigMap.Optional)
			}
		}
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
