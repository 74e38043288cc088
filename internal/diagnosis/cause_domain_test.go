package diagnosis

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
)

// inCrew puts all pods into one gang of Volcano's, in an open queue.
func (s *scene) inCrew(schedulerMessage string, status gang.Status) {
	s.eachPod(refused(schedulerMessage))
	s.eachPod(func(p *corev1.Pod) {
		metav1.SetMetaDataAnnotation(&p.ObjectMeta, "scheduling.k8s.io/group-name", "crew")
	})
	s.Schedulers = map[string]Scheduler{"volcano": {
		PodGroups: List[PodGroup]{Items: []PodGroup{{Name: "crew", MinMember: int64(len(s.Pods.Items)), Status: status}}, Read: true},
		Queues:    List[facts.Queue]{Items: []facts.Queue{{Name: "default"}}, Read: true},
	}}
}

func TestGangBesideAFreeDomain(t *testing.T) {
	const message = "0/2 nodes are unavailable: 1 Insufficient nvidia.com/gpu, 1 node(s) didn't match pod affinity rules."
	// Only the second rack holds the three pods.
	twoRacks := func(then func(*scene)) func(*scene) {
		return func(s *scene) {
			s.addNode("4")
			s.addNode("12")
			s.Nodes.Items[0].Labels, s.Nodes.Items[1].Labels = map[string]string{"rack": "small"}, map[string]string{"rack": "large"}
			s.inCrew(message, gang.Status{})
			s.eachPod(func(p *corev1.Pod) {
				p.Labels[api.LabelManaged] = "true"
				p.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
					{TopologyKey: "rack", LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{api.LabelManaged: "true"}}},
				}}}
			})
			s.Tenants.Read = true
			then(s)
		}
	}
	check(t, map[string]diagnosisCase{
		"it is free": {indexedJob, twoRacks(func(*scene) {}), StatePending, []string{"domain-passed-over"}, "rack=large"},
		"it is busy": {indexedJob, twoRacks(func(s *scene) {
			stranger := corev1.Pod{Spec: corev1.PodSpec{NodeName: "node-1", Containers: s.pod(0).Spec.Containers}}
			s.Tenants.Items = []*fit.Tenant{fit.NewTenant(&stranger)}
		}), StatePending, []string{"no-node-topology"}, "Wait for a domain to come free"},
		"nobody can tell": {indexedJob, twoRacks(func(s *scene) { s.Tenants.Read = false }), StatePending, []string{"no-node-topology"}, "cannot tell whether one is free"},
		"Muster has sent it there": {indexedJob, twoRacks(func(s *scene) {
			s.addEvent(s.Workload.Meta.UID, corev1.EventTypeNormal, "DomainNominated", "Nominated nodes", 0)
		}), StatePending, []string{"domain-passed-over"}, "another reason"},
		"it has started in the other": {indexedJob, twoRacks(func(s *scene) {
			s.pod(0).Spec.NodeName = "node-0"
			s.pod(0).Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
		}), StatePending, []string{"no-node-topology"}, "Waiting will not help"},
	})
}

func TestQueuedGangThatIsLargerThanTheCluster(t *testing.T) {
	const twoRoles = "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, spec: {replicatedJobs: [{name: d, template: {spec: {" + template + "}}}, " +
		"{name: w, template: {spec: {parallelism: 2, completions: 2, " + template + "}}}]}}"
	queuedBeside := func(gpus string) func(*scene) {
		return func(s *scene) {
			s.addNode(gpus)
			s.inCrew("pod group is not ready", gang.Status{Queued: true, Message: "resource in cluster is overused"})
		}
	}
	check(t, map[string]diagnosisCase{
		"it would fit":          {indexedJob, queuedBeside("12"), StateQueued, []string{"queue-waiting"}, "overused"},
		"one pod too many":      {indexedJob, queuedBeside("8"), StatePending, []string{"gang-no-room"}, "would hold only 2"},
		"each role alone fits":  {twoRoles, queuedBeside("8"), StatePending, []string{"gang-no-room"}, "would hold only 2"},
		"both roles fit":        {twoRoles, queuedBeside("12"), StateQueued, []string{"queue-waiting"}, ""},
		"not even one pod fits": {indexedJob, queuedBeside("2"), StatePending, []string{"no-node-large-enough"}, ""},
	})
}

func TestMembersThatFoundANodeDoNotBlameTheOthers(t *testing.T) {
	const (
		elsewhere = "no nodes with enough resources were found: 4 node(s) didn't match Pod's node affinity/selector."
		full      = "no nodes with enough resources were found: 1 node(s) didn't have enough resources: GPUs. \n4 node(s) didn't match Pod's node affinity/selector."
	)
	lastFalls := func(s *scene) {
		s.inCrew(elsewhere, gang.Status{})
		refused(full)(s.pod(2))
	}
	check(t, map[string]diagnosisCase{
		"with the nodes": {indexedJob, func(s *scene) { lastFalls(s); s.addNode("8") }, StatePending, []string{"gang-no-room"}, ""},
		"without them":   {indexedJob, lastFalls, StatePending, []string{"gang-no-room"}, ""},
		"none found one": {indexedJob, func(s *scene) { s.inCrew(elsewhere, gang.Status{}) }, StatePending, []string{"no-node-selector"}, ""},
	})
}
