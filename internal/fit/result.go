package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
)

// Result is how a workload's pods would fare on a cluster.
type Result struct {
	// Nodes is nil if they are not known.
	Nodes *nodes.Summary
	// Roles has an entry for each role that has pods.
	Roles []*Role
	// Gangs are the pods that compete for room at the same time.
	Gangs []Gang

	workload *predict.Workload
	byRole   map[*workload.Role]*Role
}

// Role is the pod that stands for all of a role's.
type Role struct {
	Pod
	Source *workload.Role
	Final  *predict.Pod
	// assigned says that the controller sends each group to nodes of its own, so the sets are one group's.
	assigned bool
}

// Of holds a workload against a cluster, which may be nil.
func Of(w *predict.Workload, cluster facts.Cluster) *Result {
	r := &Result{workload: w, byRole: map[*workload.Role]*Role{}}
	var fromDrivers []corev1.ResourceName
	if cluster != nil {
		r.Nodes, fromDrivers = cluster.Nodes(), cluster.DeviceResources()
	}
	for _, role := range w.Roles {
		if role.Total() > 0 {
			r.byRole[role] = r.newRole(role, fromDrivers)
			r.Roles = append(r.Roles, r.byRole[role])
		}
	}
	for _, predicted := range w.Gangs() {
		r.addGang(predicted)
	}
	return r
}

func (r *Result) newRole(role *workload.Role, fromDrivers []corev1.ResourceName) *Role {
	w, final := r.workload, r.workload.FinalPod(role)
	p := &Role{Source: role, Final: final, assigned: len(w.CreatedPod(role).Spec.NodeSelector) > len(role.Template.Spec.NodeSelector)}
	p.Pod = Pod{
		Pod: final.Pod, peerLabels: role.Template.Labels,
		// Kueue adds the tolerations of the flavor it picks, and whoever lifts a gate may add some too.
		mayGainTolerations: w.LocalQueue().Name != "" || len(role.Template.Spec.SchedulingGates) > 0 || !final.KnownRuntime,
	}
	for name, quantity := range final.Requests {
		if podspec.IsExtended(name) && quantity.Sign() > 0 {
			p.Pod.Pod = new(*p.Pod.Pod) // The final pod is shared.
			// The ExtendedResourceToleration plugin adds this, and nothing shows whether it is on.
			p.Spec.Tolerations = append(slices.Clip(p.Spec.Tolerations),
				corev1.Toleration{Key: string(name), Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule})
		}
	}
	p.place(final.Requests, r.Nodes, fromDrivers)
	return p
}

// SpecPath returns the place of the role's pod spec.
func (p *Role) SpecPath() *workload.Path {
	return p.Source.TemplatePath.Child("spec")
}
