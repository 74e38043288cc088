package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/kueue"
)

// Admission is the part of a Kueue Workload that says why it waits.
type Admission struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		QueueName string `json:"queueName"`
		Active    *bool  `json:"active"`
	} `json:"spec"`
	Status struct {
		Conditions      []metav1.Condition `json:"conditions"`
		AdmissionChecks []AdmissionCheck   `json:"admissionChecks"`
	} `json:"status"`
}

// AdmissionCheck is something that Kueue waits for after it has reserved quota.
type AdmissionCheck struct {
	Name    string `json:"name"`
	State   string `json:"state"`
	Message string `json:"message"`
}

func (s *subject) queueName() string {
	return s.w.Run.Labels[kueue.QueueLabel]
}

// heldForKueue says that the workload looks the way Kueue holds one back.
func (s *subject) heldForKueue() bool {
	return s.w.Status.Suspended && s.queueName() != "" && !s.awaitsRun() ||
		slices.ContainsFunc(s.pods, func(p *pod) bool { return hasGate(p, kueue.AdmissionGate) })
}

// waitsInKueue takes the workload's looks at their word, unless Kueue's own objects say otherwise.
func (s *subject) waitsInKueue() bool {
	return s.heldForKueue() && !s.NoKueue && (len(s.Admissions.Items) == 0 || len(s.unadmitted()) > 0)
}

func (s *subject) unadmitted() []Admission {
	return filter(s.Admissions.Items, func(a Admission) bool {
		return !meta.IsStatusConditionTrue(a.Status.Conditions, "Finished") &&
			(!meta.IsStatusConditionTrue(a.Status.Conditions, "Admitted") || meta.IsStatusConditionTrue(a.Status.Conditions, "Evicted"))
	})
}

func findQueueing(s *subject) []Cause {
	if !s.waitsInKueue() {
		return nil
	}
	waiting := s.unadmitted()
	name := s.queueName()
	if len(waiting) > 0 {
		name = cmp.Or(waiting[0].Spec.QueueName, name)
	}
	queue := first(s.LocalQueues.Items, func(q *kueue.LocalQueue) bool { return q.Metadata.Name == name })
	switch {
	case queue == nil && s.LocalQueues.Read:
		return []Cause{s.missingQueue(name)}
	case queue != nil && meta.IsStatusConditionFalse(queue.Status.Conditions, "Active"):
		return []Cause{inactiveQueue(queue)}
	case len(waiting) == 0:
		return []Cause{s.unseenByKueue(name)}
	}
	causes := make([]Cause, len(waiting))
	for i := range waiting {
		causes[i] = s.waitingInQueue(&waiting[i], name, queue)
	}
	return fold(causes)
}

func (s *subject) missingQueue(name string) Cause {
	var others []string
	for _, queue := range s.LocalQueues.Items {
		others = append(others, queue.Metadata.Name)
	}
	return Cause{
		ID: "queue-missing", Summary: fmt.Sprintf("Its Kueue queue %q does not exist", name),
		Evidence: quote("LocalQueues in this namespace", cmp.Or(someOf(others), "none")),
		Remedy:   "Correct the label " + kueue.QueueLabel + ", or have that LocalQueue created.",
	}
}

func inactiveQueue(queue *kueue.LocalQueue) Cause {
	return Cause{
		ID: "queue-inactive", Summary: fmt.Sprintf("Its Kueue queue %q admits nothing now", queue.Metadata.Name),
		Evidence: quote("Kueue", conditionMessage(queue.Status.Conditions, "Active")),
		Remedy:   fmt.Sprintf("Ask whoever runs the ClusterQueue %q whether it is stopped, missing or misconfigured.", queue.Spec.ClusterQueue),
	}
}

func (s *subject) unseenByKueue(name string) Cause {
	cause := Cause{
		ID: "queue-waiting", Summary: fmt.Sprintf("It waits in the Kueue queue %q", name),
		Remedy: "Wait, or ask whoever runs the queue.",
	}
	if s.Admissions.Read && s.overdue(s.w.Meta.CreationTimestamp) {
		cause.ID, cause.Summary = "queue-silent", fmt.Sprintf("It names the Kueue queue %q, but Kueue has not taken it up", name)
		cause.Evidence = []string{"Kueue has made no Workload for it."}
		cause.Remedy = "Check that Kueue runs, and that it manages this kind and this namespace."
	}
	return cause
}

func (s *subject) waitingInQueue(a *Admission, name string, queue *kueue.LocalQueue) Cause {
	cause := Cause{
		ID: "queue-waiting", Summary: fmt.Sprintf("It waits for quota in the Kueue queue %q", name),
		Evidence: quote("Kueue", conditionMessage(a.Status.Conditions, "QuotaReserved")),
		Remedy:   "Wait for other workloads to end, ask for less, or use a queue with more quota.",
	}
	check := first(a.Status.AdmissionChecks, func(c *AdmissionCheck) bool { return c.State != "Ready" })
	switch {
	case !ptr.Deref(a.Spec.Active, true):
		cause = Cause{
			ID: "queue-deactivated", Summary: "Its Workload in Kueue is deactivated",
			Remedy: "Set spec.active to true: " + s.kubectl("edit workloads.kueue.x-k8s.io "+a.Metadata.Name),
		}
	case check != nil && meta.IsStatusConditionTrue(a.Status.Conditions, "QuotaReserved"):
		cause = Cause{
			ID: "queue-check", Summary: fmt.Sprintf("It has quota in Kueue, and waits for the admission check %q", check.Name),
			Evidence: quote(check.State, check.Message), Remedy: "Wait, or look at the controller behind that check.",
		}
	case strings.Contains(conditionMessage(a.Status.Conditions, "QuotaReserved"), "> maximum capacity"):
		cause.Remedy = "Ask for less, or use a larger queue. It asks for more than one of this queue's quotas could ever give."
	case queue != nil && queue.Status.PendingWorkloads > 1:
		cause.Evidence = append(cause.Evidence, fmt.Sprintf("%d workloads wait in this queue.", queue.Status.PendingWorkloads))
	}
	if meta.IsStatusConditionTrue(a.Status.Conditions, "Evicted") {
		cause.Evidence = append(cause.Evidence, quote("Kueue evicted it", conditionMessage(a.Status.Conditions, "Evicted"))...)
	}
	return cause
}

func conditionMessage(conditions []metav1.Condition, conditionType string) string {
	return ptr.Deref(meta.FindStatusCondition(conditions, conditionType), metav1.Condition{}).Message
}

func hasGate(p *pod, name string) bool {
	return slices.Contains(p.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: name})
}
