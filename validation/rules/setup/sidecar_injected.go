package setup

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var sidecarInjectedRule = validation.Rule{
	ID: "sidecar-injected", Severity: validation.Warning, Symptoms: validation.RunsOn | validation.NotReady, Check: validation.EachTemplate(checkInjectedSidecars),
	Summary: "Istio, Linkerd or Vault adds an ordinary container that never ends, to a pod that must end for the job to complete.",
	Remedy:  "Ask for a native sidecar, or for none.",
}

// An injector returns the metadata of a pod that brings in its sidecar, and what to do about it. Both are empty
// where it adds none that holds the pod up.
type injector func(pod *corev1.PodTemplateSpec, namespaceLabels map[string]string) (place *field.Path, message string)

var injectors = []injector{istio, linkerd, vault}

func checkInjectedSidecars(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	for _, inject := range injectors {
		if place, message := inject(role.Template, s.NamespaceLabels); place != nil && mustEnd(s, role) && !stopsSidecars(&role.Template.Spec) {
			errs = append(errs, validation.Remark(role.TemplatePath.Field().Child("metadata", place.String()), "%s", message))
		}
	}
	return errs
}

var podAnnotations = field.NewPath("annotations")

// istio says nothing on a namespace's label alone: since Istio 1.27, the proxy is native unless the pod says otherwise.
func istio(pod *corev1.PodTemplateSpec, namespace map[string]string) (*field.Path, string) {
	const inject, native, injection, revision = "sidecar.istio.io/inject", "sidecar.istio.io/nativeSidecar", "istio-injection", "istio.io/rev"
	if pod.Spec.HostNetwork || cmp.Or(pod.Labels[inject], pod.Annotations[inject]) == "false" || namespace[injection] == "disabled" {
		return nil, ""
	}
	asked := pod.Labels[inject] == "true" || pod.Labels[revision] != ""
	// Where the namespace is not known, the annotation is sign enough of a mesh.
	meshed := asked || namespace == nil || namespace[injection] == "enabled" || namespace[revision] != ""
	switch mode := pod.Annotations[native]; {
	case mode == "false" && meshed:
		return podAnnotations.Key(native), `Istio's proxy never ends, so the job never completes; set this to "true"`
	case mode == "" && (asked || meshed && pod.Annotations[inject] == "true"):
		return podAnnotations.Key(native), `before Istio 1.27, its proxy keeps the job from ever completing; set this to "true"`
	}
	return nil, ""
}

func linkerd(pod *corev1.PodTemplateSpec, _ map[string]string) (*field.Path, string) {
	const inject, native = "linkerd.io/inject", "linkerd.io/proxy-enable-native-sidecar"
	if pod.Annotations[inject] != "enabled" || pod.Spec.HostNetwork ||
		isTrue(cmp.Or(pod.Annotations["config."+native], pod.Annotations["config.beta."+native], pod.Annotations["config.alpha."+native])) {
		return nil, ""
	}
	return podAnnotations.Key(inject), "unless Linkerd's proxy is a native sidecar, the job never completes; ask for that, or use linkerd-await"
}

func vault(pod *corev1.PodTemplateSpec, _ map[string]string) (*field.Path, string) {
	const agent = "vault.hashicorp.com/agent-"
	if !isTrue(pod.Annotations[agent+"inject"]) || isTrue(pod.Annotations[agent+"pre-populate-only"]) || isTrue(pod.Annotations[agent+"enable-quit"]) {
		return nil, ""
	}
	return podAnnotations.Key(agent + "inject"), "Vault's agent never ends, so the job never completes; set " + agent + "pre-populate-only"
}

func isTrue(annotation string) bool {
	value, _ := strconv.ParseBool(annotation)
	return value
}
