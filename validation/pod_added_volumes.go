package validation

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/workload"
)

// injector is a webhook that adds volumes to the pods that ask for it.
type injector struct {
	name string
	// keys are the labels or annotations with which a pod asks, or with "false" declines.
	keys []string
	// volumePrefixes start the names of its usual volumes. Its configuration can add others.
	volumePrefixes []string
	// byNamespace says that a namespace can ask for all of its pods.
	byNamespace bool
}

var injectors = []injector{
	{name: "Vault", keys: []string{"vault.hashicorp.com/agent-inject"}, volumePrefixes: []string{"vault-"}},
	{name: "gcsfuse", keys: []string{"gke-gcsfuse/volumes"}, volumePrefixes: []string{"gke-gcsfuse-"}},
	{
		name: "Istio", keys: []string{"sidecar.istio.io/inject", "istio.io/rev", "inject.istio.io/templates"},
		volumePrefixes: []string{"istio-", "istiod-", "workload-socket", "workload-certs", "credential-socket"}, byNamespace: true,
	},
}

// allowForAddedVolumes excuses each mount of a volume that an injector adds, and doubts those that it may add.
func (v *podVerdict) allowForAddedVolumes(role *workload.Role) {
	v.errors = Selected(v.errors, func(err *field.Error) bool {
		volume, lacks := apiserver.LacksVolume(err)
		if !lacks {
			return true
		}
		adder, likely := injectorOf(volume, role.Template)
		if adder != "" && !likely {
			v.doubt(err, "the pod is refused unless "+adder+"'s injector adds the volume "+Excerpt(volume)+"; check the name")
		}
		return adder == ""
	})
}

// injectorOf names an injector that may add a volume to a template's pods, and says whether that is its habit.
func injectorOf(volume string, template *corev1.PodTemplateSpec) (name string, likely bool) {
	for _, i := range injectors {
		asks, declines := i.wishOf(template)
		usual := slices.ContainsFunc(i.volumePrefixes, func(prefix string) bool { return strings.HasPrefix(volume, prefix) })
		switch {
		case declines:
		case asks && usual:
			return i.name, true
		case asks, usual && i.byNamespace:
			name = i.name
		}
	}
	return name, false
}

// wishOf reads the first key that the template has. As in Istio, a label goes before an annotation.
func (i injector) wishOf(template *corev1.PodTemplateSpec) (asks, declines bool) {
	for _, key := range i.keys {
		for _, entries := range []map[string]string{template.Labels, template.Annotations} {
			if value, found := entries[key]; found {
				declines = strings.EqualFold(value, "false")
				return !declines, declines
			}
		}
	}
	return false, false
}
