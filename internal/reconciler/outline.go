package reconciler

import (
	"hash/maphash"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
)

// outline is as much of a workload as it takes to see, with no API call, that it is well.
type outline struct {
	created                    time.Time
	policyKind                 string
	usesAccelerators, finished bool
	// state is unknown where the pods decide.
	state   diagnosis.State
	version uint64
	roles   []headcount
}

// headcount is how many pods of a role should be live.
type headcount struct {
	role string
	// pods run at once, and so many completions end the role. Those are negative for a work queue, which the first ends.
	pods, completions int64
	// done is how many completions the controller has counted, whether or not their pods still exist.
	done  int64
	after []workload.Dependency
}

var healthSeed = maphash.MakeSeed()

func newOutline(w *predict.Workload) *outline {
	o := &outline{
		created: w.Meta.CreationTimestamp.Time, policyKind: w.Kind.DisplayName(), usesAccelerators: w.UsesAccelerators(),
		finished: w.Status.Finished(), state: diagnosis.StateBySpec(w.Workload),
		version: maphash.Comparable(healthSeed, [2]int64{w.Meta.Generation, int64(len(w.Status.Conditions))}),
	}
	if parent, isRun := w.Kinds.RunOf(w.Kind, w.Meta); isRun {
		o.policyKind = parent.Kind.DisplayName()
	}
	for _, role := range w.Roles {
		if role.Ignored {
			continue
		}
		h := headcount{role: strings.ToLower(role.Name), pods: role.Least(), completions: role.Least(), after: role.Group.After}
		if role.Job != nil {
			h.completions = int64(ptr.Deref(role.Job.Completions, -1)) * role.Group.Count
		}
		if p := w.Status.Progress; p != nil {
			h.done = p.Succeeded + p.Abandoned
		}
		o.roles = append(o.roles, h)
	}
	return o
}

// roleName is as workload.Workload.RoleOf.
func (o *outline) roleName(m workload.Member) string {
	if len(o.roles) == 1 {
		return o.roles[0].role
	}
	return m.Role
}

// missing takes the counts of live and of succeeded pods by role. It says whether pods are due, and whether some are right to wait.
func (o *outline) missing(live, succeeded map[string]int64) (due, later bool) {
	var held []string // A role can wait only for one that comes before it.
	for _, h := range o.roles {
		if live[h.role] == 0 && slices.ContainsFunc(h.after, func(d workload.Dependency) bool {
			earlier := strings.ToLower(d.Role)
			return d.Complete && live[earlier] > 0 || slices.Contains(held, earlier)
		}) {
			held = append(held, h.role)
		} else if live[h.role] < h.due(succeeded[h.role]) {
			due = true
		}
	}
	return due, len(held) > 0
}

func (h headcount) due(succeeded int64) int64 {
	switch done := max(h.done, succeeded); {
	case h.completions >= 0:
		return min(h.pods, h.completions-done)
	case done > 0:
		return 0
	}
	return h.pods
}

// health is what the census needs of a pod.
type health struct {
	ready, restarted, usesAccelerators bool
	// version changes with what could change a diagnosis, and not with each try of a scheduler or of the kubelet.
	version uint64
}

func healthOf(source *corev1.Pod) health {
	h := health{ready: slices.ContainsFunc(source.Status.Conditions, saysReady), usesAccelerators: podspec.UsesAccelerators(&source.Spec)}
	var containers strings.Builder
	for _, c := range slices.Concat(source.Status.InitContainerStatuses, source.Status.ContainerStatuses) {
		h.restarted = h.restarted || c.RestartCount > 0
		switch {
		case c.State.Waiting != nil:
			containers.WriteString(strings.Replace(c.State.Waiting.Reason, "ErrImagePull", "ImagePullBackOff", 1))
		case c.State.Terminated != nil:
			containers.WriteString(c.State.Terminated.Reason)
		}
		containers.WriteByte(',')
	}
	h.version = maphash.Comparable(healthSeed, struct {
		uid                     types.UID
		node, containers        string
		phase                   corev1.PodPhase
		gates                   int
		ready, refused, deleted bool
	}{
		source.UID, source.Spec.NodeName, containers.String(), source.Status.Phase, len(source.Spec.SchedulingGates),
		h.ready, slices.ContainsFunc(source.Status.Conditions, saysRefused), source.DeletionTimestamp != nil,
	})
	return h
}
