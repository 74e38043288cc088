package validation

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// outlook is how a workload's pods would fare on the cluster.
type outlook struct {
	// nodes is nil if they are not known.
	nodes *nodes.Summary
	// prospects has an entry for each role that has pods.
	prospects []*prospect
	byGroup   map[*workload.Group][]*prospect
}

// prospect is a role's pod as the scheduler will see it, and the nodes that are open to it.
type prospect struct {
	role *workload.Role
	pod  *corev1.Pod
	// size is what the pod takes of a node.
	size nodes.Amounts
	// mayGainTolerations says that someone whose settings we cannot see may still add some.
	mayGainTolerations bool
	// assigned says that the controller sends each group to nodes of its own, so the sets are one group's.
	assigned bool
	// Each set lies within the one before: selected, then large enough, then tolerated.
	matching, large, open *nodes.Set
}

// foresee works out the outlook, once for all rules.
func (s *subject) foresee() *outlook {
	if s.outlook != nil {
		return s.outlook
	}
	o := &outlook{nodes: s.cluster.Nodes(), byGroup: map[*workload.Group][]*prospect{}}
	s.outlook = o
	for _, role := range s.Roles {
		if role.Total() == 0 {
			continue
		}
		p := newProspect(s, role)
		if o.nodes != nil {
			p.matching = o.nodes.Matching(&p.pod.Spec)
			p.large = o.nodes.Where(p.matching, func(shape nodes.Shape) bool { return shape.Allocatable.Holds(p.size) > 0 })
			p.open = o.nodes.Where(p.large, p.tolerates)
		}
		o.prospects, o.byGroup[role.Group] = append(o.prospects, p), append(o.byGroup[role.Group], p)
	}
	return o
}

func newProspect(s *subject, role *workload.Role) *prospect {
	p := &prospect{role: role, pod: apiserver.ApplyLimitRanges(defaulting.AsScheduled(s.pod(role), s.plan(role)), s.limitRanges())}
	p.assigned = len(p.pod.Spec.NodeSelector) > len(role.Template.Spec.NodeSelector)
	spec := &p.pod.Spec
	// Kueue adds the tolerations of the flavor it picks, and whoever lifts a gate may add some too.
	p.mayGainTolerations = s.Run.Labels[kueue.QueueLabel] != "" || len(role.Template.Spec.SchedulingGates) > 0
	if name := spec.RuntimeClassName; name != nil {
		classes, _ := s.cluster.RuntimeClasses()
		if i := slices.IndexFunc(classes, func(c *nodev1.RuntimeClass) bool { return c.Name == *name }); i >= 0 {
			applyRuntimeClass(spec, classes[i])
		} else {
			p.mayGainTolerations = true
		}
	}
	p.size = nodes.AmountsOf(podspec.Requests(spec))
	p.size[corev1.ResourcePods] = 1
	fromDrivers := s.cluster.DeviceResources()
	for name := range p.size {
		if podspec.IsExtended(name) {
			// The ExtendedResourceToleration plugin adds this, and nothing shows whether it is on.
			spec.Tolerations = append(spec.Tolerations,
				corev1.Toleration{Key: string(name), Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule})
		}
		if podspec.FromDriver(name, fromDrivers) {
			delete(p.size, name)
		}
	}
	return p
}

// applyRuntimeClass does what the API server's admission plugin of that name does.
func applyRuntimeClass(spec *corev1.PodSpec, class *nodev1.RuntimeClass) {
	if class.Overhead != nil {
		spec.Overhead = class.Overhead.PodFixed
	}
	if class.Scheduling != nil {
		selector := map[string]string{}
		maps.Copy(selector, class.Scheduling.NodeSelector)
		maps.Copy(selector, spec.NodeSelector)
		spec.NodeSelector, spec.Tolerations = selector, append(spec.Tolerations, class.Scheduling.Tolerations...)
	}
}

func (p *prospect) tolerates(shape nodes.Shape) bool {
	_, blocked := shape.BlockingTaint(&p.pod.Spec)
	return !blocked || p.mayGainTolerations
}

// alone says whether the role's pods keep each other off a node.
func (p *prospect) alone() bool {
	spec := &p.role.Template.Spec
	for i := range spec.Containers {
		// On the host's network, each container port becomes a host port.
		if slices.ContainsFunc(spec.Containers[i].Ports, func(port corev1.ContainerPort) bool { return port.HostPort > 0 || spec.HostNetwork }) {
			return true
		}
	}
	return spec.Affinity != nil && spec.Affinity.PodAntiAffinity != nil &&
		slices.ContainsFunc(spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, p.repelsPeers)
}

func (p *prospect) repelsPeers(term corev1.PodAffinityTerm) bool {
	if term.TopologyKey != corev1.LabelHostname || reachesOtherNamespaces(term) || len(term.MatchLabelKeys)+len(term.MismatchLabelKeys) > 0 {
		return false
	}
	selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
	// The pod's own labels may hold its index, so only the template's speak for all of its peers.
	return err == nil && selector.Matches(labels.Set(p.role.Template.Labels)) && selector.Matches(labels.Set(p.pod.Labels))
}

func reachesOtherNamespaces(term corev1.PodAffinityTerm) bool {
	return len(term.Namespaces) > 0 || term.NamespaceSelector != nil
}

func (p *prospect) specPath() *workload.Path {
	return p.role.TemplatePath.Child("spec")
}

// clusterFault reports a field that is well formed, but that this cluster cannot honour.
func clusterFault(path *workload.Path, message string) *field.Error {
	return field.Forbidden(path.Field(), message)
}
