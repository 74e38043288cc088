package diagnosis

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/workload"
)

// diagnosisCase is a change to a healthy workload, and the answer to it. The end-to-end tests have the
// common cases; these are the ones that a local cluster cannot bring about, or not quickly.
type diagnosisCase struct {
	manifest string
	change   func(*scene)
	state    State
	causes   []string
	says     string
}

func check(t *testing.T, cases map[string]diagnosisCase) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			s := newScene(test.manifest)
			test.change(s)
			report := Diagnose(&s.Snapshot)
			var ids []string
			for _, cause := range report.Causes {
				ids = append(ids, cause.ID)
			}
			said := fmt.Sprint(report.Summary, report.Causes, report.Notes)
			if report.State != test.state || !cmp.Equal(test.causes, ids, cmpopts.EquateEmpty()) || !strings.Contains(said, test.says) {
				t.Errorf("want %s with %v and %q, got %s: %s", test.state, test.causes, test.says, report.State, said)
			}
		})
	}
}

func TestPodsThatAreRightToBeAbsent(t *testing.T) {
	const (
		waves     = "{apiVersion: batch/v1, kind: Job, spec: {parallelism: 3, completions: 10, " + template + "}}"
		workQueue = "{apiVersion: batch/v1, kind: Job, spec: {parallelism: 3, " + template + "}}"
		late      = "{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, spec: {launcherCreationPolicy: WaitForWorkersReady, mpiReplicaSpecs: {" +
			"Launcher: {template: {spec: {" + container + "}}}, Worker: {replicas: 2, template: {spec: {" + container + "}}}}}}"
	)
	dropFirst := func(completions int32) func(*scene) {
		return func(s *scene) {
			s.Pods.Items = s.Pods.Items[1:]
			s.setJobStatus(batchv1.JobStatus{Succeeded: completions})
		}
	}
	check(t, map[string]diagnosisCase{
		"the last wave is smaller":              {waves, dropFirst(8), StateRunning, nil, ""},
		"an earlier wave is not":                {waves, dropFirst(7), StatePending, []string{"unknown"}, "yet to create 1 pod"},
		"a work queue drains":                   {workQueue, dropFirst(1), StateRunning, nil, ""},
		"a pod that succeeded was collected":    {indexedJob, dropFirst(1), StateRunning, nil, ""},
		"a launcher is due when workers are up": {late, func(s *scene) { s.Pods.Items, s.Children.Items = s.Pods.Items[1:], nil }, StatePending, []string{"unknown"}, ""},
		"a launcher waits for its workers": {late, func(s *scene) {
			s.Pods.Items, s.Children.Items = s.Pods.Items[1:], nil
			bound(s.pod(0), time.Second, corev1.PodPending)
		}, StateStarting, []string{"start-order"}, ""},
		"a controller has had no time yet": {indexedJob, func(s *scene) {
			s.Pods.Items, s.Workload.Status.Observed, s.Workload.Meta.CreationTimestamp = nil, false, ago(time.Second)
		}, StatePending, nil, ""},
		"an index that a failure policy has ended": {indexedJob, func(s *scene) {
			s.Pods.Items = s.Pods.Items[1:]
			s.setJobStatus(batchv1.JobStatus{FailedIndexes: new("0")})
		}, StateRunning, nil, ""},
		"no replicas": {strings.Replace(twoServers, "replicas: 2", "replicas: 0", 1), func(*scene) {}, StateSuspended, []string{"zero-pods"}, "spec.replicas is 0"},
	})
}

func TestPodsThatCannotBeCreated(t *testing.T) {
	const overQuota = `Error creating: pods "x" is forbidden: exceeded quota: gpus, requested: pods=1, used: pods=2, limited: pods=2`
	check(t, map[string]diagnosisCase{
		"a refusal of the Job that lacks pods": {twoGroups, func(s *scene) {
			s.Pods.Items = s.Pods.Items[1:]
			s.addEvent("Job/train-w-0", corev1.EventTypeWarning, "FailedCreate", overQuota, time.Minute)
		}, StatePending, []string{"quota"}, `"gpus"`},
		"an old refusal of a Job that is whole": {twoGroups, func(s *scene) {
			s.Pods.Items = s.Pods.Items[1:]
			s.addEvent("Job/train-w-1", corev1.EventTypeWarning, "FailedCreate", overQuota, time.Minute)
		}, StatePending, []string{"unknown"}, ""},
		"only the latest refusal counts": {indexedJob, func(s *scene) {
			s.Pods.Items = nil
			s.addEvent("train", corev1.EventTypeWarning, "FailedCreate", overQuota, time.Hour)
			s.addEvent("train", corev1.EventTypeWarning, "FailedCreate", "ValidatingAdmissionPolicy 'no-latest' with binding 'all' denied request", time.Minute)
		}, StatePending, []string{"admission-denied"}, "no-latest"},
		"wording that is new": {indexedJob, func(s *scene) {
			s.Pods.Items = nil
			s.addEvent("train", corev1.EventTypeWarning, "FailedCreate", "no PriorityClass with name high was found", time.Minute)
		}, StatePending, []string{"create-failed"}, "PriorityClass"},
		"the pods of a deleted namesake": {indexedJob, func(s *scene) {
			s.eachPod(func(p *corev1.Pod) { p.OwnerReferences[0].UID = "earlier" })
			s.Workload.Status.Observed = false
		}, StatePending, []string{"no-controller"}, "0 of 3"},
		"a pod that does not go away": {twoServers, func(s *scene) {
			s.pod(1).DeletionTimestamp, s.pod(1).Finalizers = new(ago(time.Minute)), []string{"example.com/hold"}
		}, StatePending, []string{"stuck-terminating"}, "example.com/hold"},
		"a workload that is being deleted": {indexedJob, func(s *scene) {
			s.Pods.Items, s.Workload.Meta.DeletionTimestamp = nil, new(ago(time.Minute))
		}, StatePending, []string{"deleting"}, ""},
	})
}

func TestSchedulerMessages(t *testing.T) {
	const (
		tainted  = "0/3 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }"
		noGPU    = tainted + ", 2 Insufficient nvidia.com/gpu. preemption: 0/3 nodes are available: 3 No preemption victims found for incoming pod."
		mismatch = "2 node(s) didn't match Pod's node affinity/selector."
	)
	told := func(schedulerMessage string) func(*scene) {
		return func(s *scene) { s.eachPod(refused(schedulerMessage)) }
	}
	dedicated := corev1.Taint{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}
	check(t, map[string]diagnosisCase{
		"the control plane's taint is beside the point": {indexedJob, told(noGPU), StatePending, []string{"no-node-resources"}, "free nvidia.com/gpu ["},
		"selector":                        {indexedJob, told("0/2 nodes are available: " + mismatch), StatePending, []string{"no-node-selector"}, ""},
		"taint or selector, nodes unread": {indexedJob, told(tainted + ", " + mismatch), StatePending, []string{"no-node-taint"}, "or does not match"},
		"volume":                          {indexedJob, told(tainted + ", 2 node(s) had volume node affinity conflict."), StatePending, []string{"no-node-volume"}, ""},
		"wording that is new":             {indexedJob, told("the moon is full"), StatePending, []string{"no-node"}, "the moon is full"},
		"the only large nodes are tainted": {indexedJob, func(s *scene) {
			told(noGPU)(s)
			s.addNode("0")
			s.addNode("8", dedicated)
		}, StatePending, []string{"no-node-taint"}, "gpu:NoSchedule"},
		"a large node is only full": {indexedJob, func(s *scene) {
			told(noGPU)(s)
			s.addNode("4")
			s.addNode("8", dedicated)
			s.addEvent(s.pod(0).UID, corev1.EventTypeNormal, "TriggeredScaleUp", "pod triggered scale-up", time.Second)
		}, StatePending, []string{"no-node-resources"}, "Autoscaler: pod triggered"},
		"a busy scheduler is not an absent one": {indexedJob, func(s *scene) { refused("")(s.pod(2)) }, StatePending, []string{"unknown"}, ""},
		"a scheduler that writes only events": {indexedJob, func(s *scene) {
			refused("")(s.pod(0))
			s.addEvent(s.pod(0).UID, corev1.EventTypeWarning, "FailedScheduling", noGPU, time.Second)
		}, StatePending, []string{"no-node-resources"}, ""},
	})
}

func TestADeviceThatADriverSuppliesIsOnNoNode(t *testing.T) {
	unlisted := func(supplied ...corev1.ResourceName) func(*scene) {
		return func(s *scene) {
			s.addNode("0")
			s.eachPod(refused("0/1 nodes are available: 1 cannot allocate all claims."))
			if !s.NeedsDeviceClasses() {
				t.Error("DeviceClasses would not be read")
			}
			s.DeviceResources.Items = supplied
		}
	}
	check(t, map[string]diagnosisCase{
		"with a DeviceClass": {indexedJob, unlisted("nvidia.com/gpu"), StatePending, []string{"no-node"}, "cannot allocate all claims"},
		"without one":        {indexedJob, unlisted(), StatePending, []string{"no-node-large-enough"}, ""},
	})
}

func TestGangSchedulerWithQueues(t *testing.T) {
	inGang := func(podGroup PodGroup, schedulerMessage string, queues ...facts.Queue) func(*scene) {
		return func(s *scene) {
			s.eachPod(refused(schedulerMessage))
			s.eachPod(func(p *corev1.Pod) { p.Annotations["scheduling.k8s.io/group-name"] = "crew" })
			s.Schedulers = map[string]Scheduler{"volcano": {
				PodGroups: List[PodGroup]{Items: []PodGroup{podGroup}, Read: true}, Queues: List[facts.Queue]{Items: queues, Read: true},
			}}
		}
	}
	waits, open := PodGroup{Name: "crew", MinMember: 3, Status: gang.Status{Queued: true, Message: "queue resource quota insufficient"}}, facts.Queue{Name: "default"}
	check(t, map[string]diagnosisCase{
		"the controller's own PodGroup waits, so it makes no pods": {
			"{apiVersion: kubeflow.org/v1, kind: JAXJob, spec: {jaxReplicaSpecs: {Worker: {template: {spec: {containers: [{name: jax, image: train}]}}}}}}",
			func(s *scene) {
				s.Pods.Items = nil
				inGang(PodGroup{Name: "train", MinMember: 1, Status: gang.Status{Queued: true}}, "", open)(s)
			},
			StateQueued,
			[]string{"queue-waiting"},
			"",
		},
		"waits":        {indexedJob, inGang(waits, "pod group is not ready", open), StateQueued, []string{"queue-waiting"}, "quota insufficient"},
		"closed queue": {indexedJob, inGang(waits, "", facts.Queue{Name: "default", Closed: true}), StateQueued, []string{"queue-inactive"}, ""},
		"no queue":     {indexedJob, inGang(waits, ""), StateQueued, []string{"queue-missing"}, ""},
		"no PodGroup":  {indexedJob, inGang(PodGroup{Name: "other"}, "", open), StatePending, []string{"gang-missing"}, ""},
		"no room":      {indexedJob, inGang(PodGroup{Name: "crew", MinMember: 3}, "3/3 tasks in gang unschedulable", open), StatePending, []string{"gang-no-room"}, ""},
		"room for some": {indexedJob, func(s *scene) {
			inGang(PodGroup{Name: "crew", MinMember: 3}, "Pod team/train-0 can possibly be assigned to node-0, once minAvailable is satisfied", open)(s)
			refused("0/2 nodes are unavailable: 2 Insufficient nvidia.com/gpu.")(s.pod(2))
		}, StatePending, []string{"gang-no-room"}, ""},
		"full nodes, in KAI's words": {indexedJob, func(s *scene) {
			s.eachPod(refused("no nodes with enough resources were found: 2 node(s) didn't have enough resources: CPU cores."))
		}, StatePending, []string{"no-node-resources"}, "enough free CPU cores"},
		"no scheduler": {indexedJob, inGang(PodGroup{Name: "crew", MinMember: 3}, "", open), StatePending, []string{"no-scheduler"}, ""},
	})
}

func TestGangWhoseMembersOnlyEchoEachOther(t *testing.T) {
	fallen := func(s *scene) {
		s.eachPod(refused("optimistic rejection in PostFilter"))
		s.eachPod(func(p *corev1.Pod) { p.Labels["scheduling.x-k8s.io/pod-group"] = "crew" })
	}
	const unschedulable = "0/3 nodes are available: 3 node(s) didn't match pod affinity rules."
	check(t, map[string]diagnosisCase{
		"one pod has the reason": {indexedJob, func(s *scene) { fallen(s); refused(unschedulable)(s.pod(1)) }, StatePending, []string{"no-node-topology"}, ""},
		"only an event has it": {indexedJob, func(s *scene) {
			fallen(s)
			s.addEvent(s.pod(1).UID, corev1.EventTypeWarning, "FailedScheduling", unschedulable, time.Minute)
			s.addEvent(s.pod(1).UID, corev1.EventTypeWarning, "FailedScheduling", "rejection in Unreserve", time.Second)
		}, StatePending, []string{"no-node-topology"}, ""},
		"nothing has it": {indexedJob, fallen, StatePending, []string{"gang-no-room"}, ""},
	})
}

func TestKueue(t *testing.T) {
	held := func(change func(*scene, *Admission)) func(*scene) {
		return func(s *scene) {
			s.Pods.Items, s.Workload.Status.Suspended, s.Workload.Meta.Labels = nil, true, map[string]string{kueue.QueueLabel: "research"}
			s.Admissions = List[Admission]{Items: make([]Admission, 1), Read: true}
			change(s, &s.Admissions.Items[0])
		}
	}
	holds := func(conditionType string) []metav1.Condition {
		return []metav1.Condition{{Type: conditionType, Status: metav1.ConditionTrue, Message: "because"}}
	}
	check(t, map[string]diagnosisCase{
		"not installed": {indexedJob, held(func(s *scene, _ *Admission) { s.Admissions, s.NoKueue = List[Admission]{}, true }), StateSuspended, []string{"suspended"}, "not installed"},
		"not running":   {indexedJob, held(func(s *scene, _ *Admission) { s.Admissions.Items = nil }), StateQueued, []string{"queue-silent"}, ""},
		"not readable":  {indexedJob, held(func(s *scene, _ *Admission) { s.Admissions = List[Admission]{} }), StateQueued, []string{"queue-waiting"}, ""},
		"deactivated":   {indexedJob, held(func(_ *scene, a *Admission) { a.Spec.Active = new(false) }), StateQueued, []string{"queue-deactivated"}, ""},
		"preempted":     {indexedJob, held(func(_ *scene, a *Admission) { a.Status.Conditions = holds("Evicted") }), StateQueued, []string{"queue-waiting"}, "evicted it: because"},
		"admission check": {indexedJob, held(func(_ *scene, a *Admission) {
			a.Status.Conditions, a.Status.AdmissionChecks = holds("QuotaReserved"), []AdmissionCheck{{Name: "provision", State: "Pending"}}
		}), StateQueued, []string{"queue-check"}, "provision"},
	})
}

func TestSlowStarts(t *testing.T) {
	coldCache := func(placed time.Duration) func(*scene) {
		return func(s *scene) {
			bound(s.pod(0), placed, corev1.PodPending)
			s.addEvent(s.pod(0).UID, corev1.EventTypeWarning, "FailedMount",
				`MountVolume.SetUp failed for volume "config" : failed to sync configmap cache: timed out waiting for the condition`, time.Second)
		}
	}
	check(t, map[string]diagnosisCase{
		"a start takes a moment": {indexedJob, func(s *scene) { bound(s.pod(0), 10*time.Second, corev1.PodPending) }, StateStarting, nil, ""},
		"a long pull, after a mount that failed once": {indexedJob, func(s *scene) {
			bound(s.pod(0), time.Hour, corev1.PodPending)
			s.addEvent(s.pod(0).UID, corev1.EventTypeWarning, "FailedMount", `secret "token" not found`, time.Hour)
			s.addEvent(s.pod(0).UID, corev1.EventTypeNormal, "Pulling", "Pulling image", time.Minute)
		}, StateStarting, []string{"slow-start"}, "Pulling image"},
		"an image that is there, after a mount that failed once": {indexedJob, func(s *scene) {
			bound(s.pod(0), 10*time.Second, corev1.PodPending)
			s.addEvent(s.pod(0).UID, corev1.EventTypeWarning, "FailedMount", `secret "token" not found`, 5*time.Second)
			s.addEvent(s.pod(0).UID, corev1.EventTypeNormal, "Pulled", "Container image already present on machine", time.Second)
		}, StateStarting, nil, ""},
		"a busy kubelet":          {indexedJob, coldCache(10 * time.Second), StateStarting, nil, ""},
		"one that stays that way": {indexedJob, coldCache(time.Hour), StateStarting, []string{"mount-failed"}, "failed to sync"},
		"a Secret that only the event names": {indexedJob, func(s *scene) {
			bound(s.pod(0), time.Hour, corev1.PodPending)
			s.addEvent(s.pod(0).UID, corev1.EventTypeWarning, "FailedMount", `secret "token" not found`, time.Minute)
		}, StateStarting, []string{"missing-secret"}, ""},
		"no sandbox": {indexedJob, func(s *scene) {
			bound(s.pod(0), time.Second, corev1.PodPending)
			s.addEvent(s.pod(0).UID, corev1.EventTypeWarning, "FailedCreatePodSandBox", "no IP addresses", 0)
		}, StateStarting, []string{"pod-setup"}, "no IP addresses"},
		"a container that the runtime refuses": {indexedJob, func(s *scene) {
			bound(s.pod(0), time.Second, corev1.PodPending)
			s.pod(0).Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "main", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CreateContainerError"}}}}
		}, StateStarting, []string{"container-setup"}, ""},
		"an init container that waits": {indexedJob, func(s *scene) {
			bound(s.pod(0), time.Hour, corev1.PodPending)
			s.pod(0).Status.InitContainerStatuses = []corev1.ContainerStatus{{Name: "wait", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}}
		}, StateStarting, []string{"init-running"}, "-c wait"},
		"a probe that fails": {indexedJob, func(s *scene) { bound(s.pod(0), time.Hour, corev1.PodRunning) }, StateStarting, []string{"not-ready"}, ""},
	})
}

func TestFirstFailure(t *testing.T) {
	check(t, map[string]diagnosisCase{
		"the earliest wins, across groups": {twoGroups, func(s *scene) {
			s.eachPod(func(p *corev1.Pod) { exit(p, 1, "Error", time.Minute) })
			exit(s.pod(3), 2, "Error", 2*time.Minute)
			s.fail("FailedJobs", "")
		}, StateFailed, []string{"container-failed", "failed"}, "Rank 1 of train-w-1 failed first: it exited with code 2"},
		"a tie goes to the likelier origin": {indexedJob, func(s *scene) {
			exit(s.pod(0), 143, "Error", time.Minute)
			exit(s.pod(1), 1, "Error", time.Minute)
			exit(s.pod(2), 137, "OOMKilled", time.Minute)
		}, StatePending, []string{"out-of-memory"}, "Rank 2 failed first"},
		"the sidecar of a pod that succeeded did not fail": {indexedJob, func(s *scene) {
			exit(s.pod(0), 143, "Error", time.Hour)
			s.pod(0).Status.Phase = corev1.PodSucceeded
			exit(s.pod(2), 137, "OOMKilled", time.Minute)
			s.fail("BackoffLimitExceeded", "")
		}, StateFailed, []string{"out-of-memory", "backoff-limit"}, "Rank 2"},
		"a command that never ran has no log": {indexedJob, func(s *scene) {
			exit(s.pod(0), 128, "StartError", time.Minute)
		}, StatePending, []string{"container-failed"}, "the image lacks the command"},
		"nor has one that is tried again": {indexedJob, func(s *scene) {
			crashLooping(s.pod(0), 4, time.Minute)
			s.pod(0).Status.ContainerStatuses[0].LastTerminationState.Terminated.Reason = "StartError"
		}, StateStarting, []string{"crash-loop"}, "Rank 0 could not start its command"},
		"a true tie is owned up to": {indexedJob, func(s *scene) {
			s.eachPod(func(p *corev1.Pod) { exit(p, 1, "Error", time.Minute) })
		}, StatePending, []string{"container-failed"}, "the order is not certain"},
		"among crash loops, the most restarts": {indexedJob, func(s *scene) {
			crashLooping(s.pod(0), 4, 2*time.Minute)
			crashLooping(s.pod(1), 5, time.Minute)
		}, StateStarting, []string{"crash-loop"}, "Rank 1 failed first"},
		"groups that are independent each have a first": {twoServers, func(s *scene) {
			crashLooping(s.pod(1), 3, time.Minute)
			exit(s.pod(2), 137, "OOMKilled", time.Second)
		}, StatePending, []string{"crash-loop", "out-of-memory"}, ""},
		"a failure that was made good is no cause": {indexedJob, func(s *scene) {
			exit(s.pod(0), 1, "Error", time.Minute)
			s.addPod(s.Workload.Roles[0].First())
		}, StateRunning, nil, "1 pod failed earlier"},
		"nor is it the first of a later failure": {indexedJob, func(s *scene) {
			exit(s.pod(0), 1, "Error", time.Hour)
			s.addPod(s.Workload.Roles[0].First())
			exit(s.pod(1), 3, "Error", time.Minute)
			s.fail("BackoffLimitExceeded", "")
		}, StateFailed, []string{"container-failed", "backoff-limit"}, "Rank 1 exited with code 3"},
		"a replacement that never ran does not hide the first": {indexedJob, func(s *scene) {
			s.eachPod(func(p *corev1.Pod) { exit(p, 1, "Error", time.Minute) })
			exit(s.pod(0), 137, "OOMKilled", 2*time.Minute)
			refused("")(s.addPod(s.Workload.Roles[0].First()))
			s.fail("BackoffLimitExceeded", "")
		}, StateFailed, []string{"out-of-memory", "backoff-limit"}, "Rank 0 failed first"},
		"pods that the controller stopped did not fail": {indexedJob, func(s *scene) {
			s.eachPod(func(p *corev1.Pod) { exit(p, 143, "Error", time.Second); p.DeletionTimestamp = new(ago(time.Minute)) })
			s.fail("DeadlineExceeded", "")
		}, StateFailed, []string{"deadline"}, ""},
		"a rank that only lacks its peers comes after their cause": {indexedJob, func(s *scene) {
			crashLooping(s.pod(0), 4, time.Minute)
			refused("0/1 nodes are available: 1 Insufficient cpu.")(s.pod(2))
		}, StatePending, []string{"no-node-resources", "crash-loop"}, "may only lack its peers"},
		"a refusal from before the pod is not why it is missing": {indexedJob, func(s *scene) {
			s.addEvent("train", corev1.EventTypeWarning, "FailedCreate", "exceeded quota: gpus", 2*time.Hour)
			exit(s.pod(0), 1, "Error", time.Second)
		}, StatePending, []string{"container-failed"}, ""},
		"an index that is given up leaves the rest running": {strings.Replace(indexedJob, "parallelism", "backoffLimitPerIndex: 0, parallelism", 1), func(s *scene) {
			exit(s.pod(0), 1, "Error", time.Minute)
			s.pod(0).Annotations["batch.kubernetes.io/job-index-failure-count"] = "0"
		}, StateRunning, nil, "1 pod failed earlier"},
		"a node that turns the pod away": {indexedJob, func(s *scene) {
			s.pod(0).Status = corev1.PodStatus{Phase: corev1.PodFailed, Reason: "UnexpectedAdmissionError", Message: "no healthy devices"}
		}, StatePending, []string{"pod-failed"}, "no healthy devices"},
	})
}

func TestHugeSpecIsCountedAndNotListed(t *testing.T) {
	s := emptyScene(strings.Replace(twoGroups, "replicas: 2", "replicas: 1000000000", 1))
	report := Diagnose(&s.Snapshot)
	if report.Pods[PodAbsent] != 2_000_000_000 || len(report.Groups) != maxEmptyReplicas {
		t.Errorf("got %v in %d groups", report.Pods, len(report.Groups))
	}
}

func TestAnyMixOfPodsGivesOneConsistentAnswer(t *testing.T) {
	changes := []func(*corev1.Pod){
		func(*corev1.Pod) {},
		refused(""), refused("0/1 nodes are available: 1 Insufficient cpu."),
		func(p *corev1.Pod) { exit(p, 0, "Completed", time.Minute) },
		func(p *corev1.Pod) { exit(p, 1, "Error", time.Minute) },
		func(p *corev1.Pod) { crashLooping(p, 2, time.Minute) },
		func(p *corev1.Pod) { bound(p, time.Hour, corev1.PodPending) },
		func(p *corev1.Pod) { p.Status = corev1.PodStatus{Phase: corev1.PodFailed} },
		func(p *corev1.Pod) { p.DeletionTimestamp = new(ago(time.Minute)) },
		func(p *corev1.Pod) { p.Labels, p.Annotations = nil, nil },
	}
	unindexed := strings.Replace(indexedJob, "completionMode: Indexed,", "", 1)
	rapid.Check(t, func(t *rapid.T) {
		s := emptyScene(rapid.SampledFrom([]string{indexedJob, unindexed, twoGroups, twoServers}).Draw(t, "manifest"))
		for i := range rapid.IntRange(0, 8).Draw(t, "pods") {
			at := workload.Position{Role: s.Workload.Roles[0], Replica: rapid.Int64Range(0, 2).Draw(t, "replica"), Index: rapid.Int64Range(0, 3).Draw(t, "index")}
			changes[rapid.IntRange(0, len(changes)-1).Draw(t, fmt.Sprint("change ", i))](s.addPod(at))
		}
		report := Diagnose(&s.Snapshot)
		if report.State == StateRunning && len(report.Causes) > 0 || report.State == StatePending && len(report.Causes) == 0 {
			t.Errorf("it is %s, with the causes %v", report.State, report.Causes)
		}
		var places, counted int64
		for _, group := range report.Groups {
			places += group.Size
		}
		for _, count := range report.Pods {
			counted += count
		}
		if places != counted {
			t.Errorf("the groups have %d places, and the counts are %v", places, report.Pods)
		}
		s.Pods.Items = rapid.Permutation(s.Pods.Items).Draw(t, "order")
		if diff := cmp.Diff(report, Diagnose(&s.Snapshot)); diff != "" {
			t.Errorf("the order of the pods matters:\n%s", diff)
		}
	})
}

func BenchmarkThousandPodsOnThousandNodes(b *testing.B) {
	s := newScene(strings.NewReplacer("replicas: 2", "replicas: 10", ": 2,", ": 100,").Replace(twoGroups))
	s.eachPod(refused("0/1000 nodes are available: 1000 Insufficient nvidia.com/gpu."))
	for range 1000 {
		s.addNode("8")
	}
	for b.Loop() {
		Diagnose(&s.Snapshot)
	}
}
