// Package predict says what will come of a workload: the final pod of each role, the gangs and the queues.
// Rules, limits, policy matching, render, the reconciler and diagnosis all read it, so they cannot disagree.
package predict

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// Workload is a workload with all that follows from it. Each part is worked out when it is first asked for,
// so one goroutine at a time may use it.
type Workload struct {
	*workload.Workload
	Intent       intent.Intent
	IntentErrors field.ErrorList
	Defaults     facts.PodDefaults
	// Kinds holds the kinds whose plans the templates may carry. That is the workload's own, unless it is a child.
	Kinds *workload.Registry
	// Record returns nil for a workload that Muster did not plan.
	Record func() *plan.Record
	// Gangs returns the workload's gangs, whether or not a back end is set.
	Gangs func() []*Gang

	roles  map[*workload.Role]*role
	needs  map[*workload.Role][]podspec.Need
	reader launcher.Reader
	lookup facts.Lookup
}

// role holds what has been worked out about one role.
type role struct {
	plan    *plan.Plan
	created *corev1.Pod
	final   *Pod
	// read has the containers of each pod that was asked for.
	read [][]*Container
}

// Of starts the prediction for a workload, as it is stored or about to be.
func Of(w *workload.Workload, defaults facts.PodDefaults) *Workload {
	p := &Workload{Workload: defaulting.WithMountedVolumes(w), Defaults: defaults, Kinds: workload.NewRegistry(w.Kind), roles: map[*workload.Role]*role{}}
	p.Intent, p.IntentErrors = intent.Parse(w)
	p.Gangs = sync.OnceValue(p.gangs)
	p.Record = sync.OnceValue(func() *plan.Record {
		record, _ := plan.ReadRecord(w.Meta.Annotations)
		return record
	})
	return p
}

// In is Of for a workload that goes to a cluster, which may be nil. Kueue may send the pods on to another.
func In(w *workload.Workload, cluster facts.Cluster, given facts.Given) *Workload {
	lookup := facts.Lookup{Cluster: cluster, Given: given.Named, Namespace: w.Meta.Namespace}
	if RunsElsewhere(w) {
		cluster = nil
	}
	p := Of(w, facts.PodDefaultsIn(cluster, w.Meta.Namespace, given))
	p.lookup = lookup
	return p
}

// RunsElsewhere says that the pods are created in another cluster than the workload is.
func RunsElsewhere(w *workload.Workload) bool {
	return w.Status.ManagedBy == kueue.MultiCluster
}

func (w *Workload) role(r *workload.Role) *role {
	if w.roles[r] == nil {
		p, _ := plan.Read(r.Template.Annotations)
		w.roles[r] = &role{plan: p}
	}
	return w.roles[r]
}

// Plan returns the plan in a role's template, or nil.
func (w *Workload) Plan(r *workload.Role) *plan.Plan {
	return w.role(r).plan
}

// Lacks says that the workload's cluster is known, and certainly does not serve a resource.
func (w *Workload) Lacks(resource schema.GroupVersionResource) bool {
	return w.lookup.Cluster != nil && w.lookup.Cluster.Lacks(resource)
}

// AnnotationPath returns the place where one of the workload's annotations is, or would be.
func (w *Workload) AnnotationPath(key string) *workload.Path {
	_, path, _ := w.Annotation(key)
	return path
}

// UsesAccelerators says whether any final pod asks for an extended resource, or has a resource claim.
func (w *Workload) UsesAccelerators() bool {
	return AsksForAccelerators(w.Workload) ||
		slices.ContainsFunc(w.Roles, func(r *workload.Role) bool { return !r.Ignored && podspec.UsesAccelerators(&w.FinalPod(r).Spec) })
}

// AsksForAccelerators says that the templates alone settle UsesAccelerators, with nothing predicted.
func AsksForAccelerators(w *workload.Workload) bool {
	return slices.ContainsFunc(w.Roles, func(r *workload.Role) bool { return podspec.UsesAccelerators(&r.Template.Spec) })
}
