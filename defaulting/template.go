package defaulting

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// fillTemplate writes a policy's single-valued defaults, which queues and schedulers read from the template.
func (p *planner) fillTemplate(role *workload.Role) {
	pod, spec := &p.defaults.Pod, role.TemplatePath.Child("spec")
	joinsGang := gang.Claimed(&metav1.ObjectMeta{Labels: pod.Labels}, &corev1.PodSpec{})
	p.fillEntries("pod.labels", role.TemplatePath.Child("metadata", "labels"), pod.Labels, joinsGang)
	p.fillEntries("pod.annotations", role.TemplatePath.Child("metadata", "annotations"), pod.Annotations, true)
	p.fillRestartPolicy(role)
	p.fillIdentity(role)
	p.fillTolerations(role)
	p.fillPlacement(role)
	if pod.EnableServiceLinks != nil {
		p.fill(change{path: spec.Child("enableServiceLinks"), value: jsondoc.Marshal(pod.EnableServiceLinks), setting: "pod.enableServiceLinks"})
	}
	p.fillMountedVolumes(role)
	if slices.Contains(p.spelledOut, role.Name) {
		return // Its containers are one addition, which must stay as it was recorded.
	}
	for path, container := range role.Containers() {
		p.fillPullPolicy(path, container)
		p.fillResources(role, path.Child("resources"), container)
	}
}

func (p *planner) fillEntries(setting string, path *workload.Path, entries map[string]string, reshapes bool) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		p.fill(change{path: path.Key(key), value: jsondoc.Marshal(entries[key]), setting: policy.Setting(setting, key), reshapes: reshapes})
	}
}

// fillRestartPolicy passes over the templates whose controller sets the policy itself.
func (p *planner) fillRestartPolicy(role *workload.Role) {
	const setting = "pod.restartPolicy"
	restart, path := p.defaults.Pod.RestartPolicy, role.TemplatePath.Child("spec", "restartPolicy")
	if restart == "" || role.Job == nil && !role.KeepsRestartPolicy {
		return
	}
	if restart != corev1.RestartPolicyNever && role.Job != nil && role.Job.PodFailurePolicy != nil {
		if role.Template.Spec.RestartPolicy != corev1.RestartPolicyNever {
			p.skip(path, setting, "a podFailurePolicy needs Never")
		}
		return
	}
	p.fill(change{path: path, value: jsondoc.Marshal(restart), serverDefault: p.serverDefault(string(corev1.RestartPolicyAlways)), setting: setting})
}

func (p *planner) fillIdentity(role *workload.Role) {
	pod, spec, path := &p.defaults.Pod, &role.Template.Spec, role.TemplatePath.Child("spec")
	if pod.ServiceAccountName != "" && spec.DeprecatedServiceAccount == "" && !role.OwnServiceAccount {
		p.fill(change{path: path.Child("serviceAccountName"), value: jsondoc.Marshal(pod.ServiceAccountName), setting: "pod.serviceAccountName"})
	}
	if pod.PriorityClassName == "" || spec.PriorityClassName != "" || p.w.OwnBackend() != "" && p.w.Scheduling.PriorityClass != "" {
		return
	}
	// The API server refuses a pod whose own values differ from those of its class.
	if spec.Priority != nil || spec.PreemptionPolicy != nil {
		p.skip(path, "pod.priorityClassName", "the pod sets its own priority or preemptionPolicy")
		return
	}
	p.fill(change{path: path.Child("priorityClassName"), value: jsondoc.Marshal(pod.PriorityClassName), setting: "pod.priorityClassName", reshapes: true})
}

// fillTolerations serves Kueue, which chooses a flavor by the template's tolerations. Pods get them from
// the plan in any case.
func (p *planner) fillTolerations(role *workload.Role) {
	if !p.underKueue() {
		return
	}
	spec, path := &role.Template.Spec, role.TemplatePath.Child("spec", "tolerations")
	hasOwn := p.hasOwnList(path)
	for _, toleration := range p.defaults.Pod.Tolerations {
		switch setting := policy.Setting("pod.tolerations", policy.TolerationKey(toleration)); {
		case covers(spec, toleration):
		case hasOwn:
			p.skip(path, setting, "pods get it, but Kueue sees only this list; add it here if a flavor has that taint")
		default:
			p.fill(change{path: path, value: jsondoc.Marshal(toleration), element: true, setting: setting})
		}
	}
}

func (p *planner) fillPlacement(role *workload.Role) {
	pod, spec, path := &p.defaults.Pod, &role.Template.Spec, role.TemplatePath.Child("spec")
	if spec.NodeName != "" {
		return // The user has chosen the node, and its kubelet would refuse a pod that does not match.
	}
	selector := maps.Clone(pod.NodeSelector)
	maps.DeleteFunc(selector, func(key, _ string) bool { return requiresLabel(spec.Affinity, key) })
	p.fillEntries("pod.nodeSelector", path.Child("nodeSelector"), selector, selector[tpu.AcceleratorLabel]+selector[tpu.TopologyLabel] != "")
	if pod.Affinity == nil {
		return
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(spec.NodeSelector)), func(key string) bool { return requiresLabel(pod.Affinity, key) }) {
		fillAffinity(p, path, "nodeAffinity", pod.Affinity.NodeAffinity)
	}
	fillAffinity(p, path, "podAffinity", pod.Affinity.PodAffinity)
	fillAffinity(p, path, "podAntiAffinity", pod.Affinity.PodAntiAffinity)
}

func fillAffinity[T any](p *planner, spec *workload.Path, name string, affinity *T) {
	if affinity != nil {
		p.fill(change{path: spec.Child("affinity", name), value: jsondoc.Marshal(affinity), setting: "pod.affinity." + name, reshapes: true})
	}
}

// requiresLabel says whether required node affinity decides about a label. A selector and an affinity
// for the same label could leave no node, so the user's one wins over the policy's other.
func requiresLabel(affinity *corev1.Affinity, key string) bool {
	if affinity == nil || affinity.NodeAffinity == nil || affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return false
	}
	return slices.ContainsFunc(affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool { return r.Key == key })
	})
}
