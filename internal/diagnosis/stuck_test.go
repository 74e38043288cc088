package diagnosis

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/kueue"
)

const (
	gpu = "nvidia.com/gpu"

	mpiJob = "{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, spec: {mpiReplicaSpecs: {" +
		"Launcher: {restartPolicy: Never, template: {spec: {containers: [{name: main, image: train}]}}}, Worker: {replicas: 2, template: {spec: {" + container + "}}}}}}"
	noRoom = "0/3 nodes are available: 3 Insufficient nvidia.com/gpu."
)

// waits has a pod's container wait, on a node that it got some time ago.
func waits(p *corev1.Pod, age time.Duration, reason, message string) {
	bound(p, age, corev1.PodPending)
	p.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "main", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}}}
}

func noImage(p *corev1.Pod) { waits(p, 50*time.Minute, "ErrImagePull", "not found") }

func unreadySince(p *corev1.Pod, age time.Duration) {
	p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: ago(age)})
}

// outlive ends a pod's first container, and leaves another running.
func outlive(p *corev1.Pod, code int32, age time.Duration) {
	exit(p, code, "Completed", age)
	p.Spec.Containers = append(p.Spec.Containers, corev1.Container{Name: "proxy"})
	p.Status.Phase = corev1.PodRunning
	p.Status.ContainerStatuses = append(p.Status.ContainerStatuses, corev1.ContainerStatus{Name: "proxy", Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}})
}

func (s *scene) setCondition(conditionType string, status metav1.ConditionStatus, age time.Duration) {
	s.Workload.Status.Conditions = append(s.Workload.Status.Conditions, metav1.Condition{Type: conditionType, Status: status, LastTransitionTime: ago(age)})
}

func TestStuckSinceWhenAndHoldingWhat(t *testing.T) {
	for name, test := range map[string]struct {
		manifest string
		change   func(*scene)
		// cause is empty for a workload that is not stuck, whose time is then not checked.
		cause string
		since time.Duration
		held  int64
	}{
		"a healthy one": {indexedJob, func(*scene) {}, "", 0, 12},
		"pods without a node, or that have ended, hold nothing": {indexedJob, func(s *scene) {
			refused(noRoom)(s.pod(0))
			exit(s.pod(1), 0, "Completed", time.Minute)
		}, "no-node-resources", time.Hour, 4},
		"a deleted pod holds its devices until it has stopped": {indexedJob, func(s *scene) {
			s.pod(0).DeletionTimestamp = new(ago(time.Minute))
		}, "stuck-terminating", time.Minute, 12},
		"a wait for a node is not held against a pull": {indexedJob, func(s *scene) { waits(s.pod(1), 2*time.Minute, "ErrImagePull", "") }, "image-pull", 2 * time.Minute, 12},
		"the pod that has waited longest decides": {indexedJob, func(s *scene) {
			waits(s.pod(1), 2*time.Minute, "ErrImagePull", "")
			waits(s.pod(2), 9*time.Minute, "ErrImagePull", "")
		}, "image-pull", 9 * time.Minute, 12},
		"a resume starts the clock again": {indexedJob, func(s *scene) {
			s.eachPod(noImage)
			s.setCondition("Suspended", metav1.ConditionFalse, time.Minute)
		}, "image-pull", time.Minute, 12},
		"a pod that was ready": {indexedJob, func(s *scene) {
			bound(s.pod(0), 50*time.Minute, corev1.PodRunning)
			unreadySince(s.pod(0), 3*time.Minute)
		}, "not-ready", 3 * time.Minute, 12},
		"a crash loop is older than its last crash": {indexedJob, func(s *scene) {
			crashLooping(s.pod(0), 4, time.Minute)
			unreadySince(s.pod(0), time.Minute)
		}, "crash-loop", time.Minute + (10+20+40)*time.Second, 12},
		"so is one whose command no longer starts": {indexedJob, func(s *scene) {
			crashLooping(s.pod(0), 4, time.Minute)
			unreadySince(s.pod(0), time.Minute)
			s.pod(0).Status.ContainerStatuses[0].LastTerminationState.Terminated.StartedAt = metav1.Unix(0, 0)
		}, "crash-loop", time.Minute + (10+20+40)*time.Second, 12},
		"a pod that a Job has only just lost": {indexedJob, func(s *scene) {
			s.Pods.Items = s.Pods.Items[1:]
			s.Workload.Meta.ManagedFields = []metav1.ManagedFieldsEntry{{Subresource: "status", Time: new(ago(time.Second))}}
		}, "unknown", time.Second, 8},
		"Muster's own Event is no sign of a controller": {indexedJob, func(s *scene) {
			s.Pods.Items, s.Workload.Status.Observed = nil, false
			s.addEvent("train", corev1.EventTypeWarning, EventStuck, "Stuck for 5m.", time.Minute)
			s.Events.Items[0].ReportingController = EventSource
		}, "no-controller", time.Hour, 0},
		"pods that wait for a leader on its way": {indexedJob, func(s *scene) {
			s.eachPod(refused(""))
			bound(s.pod(0), time.Second, corev1.PodPending)
			s.pod(0).Spec.NodeName = "node-0"
			s.pod(1).Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: api.GateLeaderReady}}
			s.pod(2).Spec.SchedulingGates = s.pod(1).Spec.SchedulingGates
		}, "", 0, 4},
		"a group that waits its turn beside one that runs": {twoServers, func(s *scene) {
			for _, i := range []int{2, 3} {
				refused("")(s.pod(i))
				s.pod(i).Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: kueue.AdmissionGate}}
			}
		}, "", 0, 8},
		"a sidecar":                     {indexedJob, func(s *scene) { outlive(s.pod(0), 0, 7*time.Minute) }, "sidecar-running", 7 * time.Minute, 12},
		"a sidecar with time to stop":   {indexedJob, func(s *scene) { outlive(s.pod(0), 0, time.Second) }, "not-ready", time.Second, 12},
		"a sidecar beside the launcher": {mpiJob, func(s *scene) { outlive(s.pod(0), 0, 7*time.Minute) }, "sidecar-running", 7 * time.Minute, 8},
		"a helper that ends before the work": {indexedJob, func(s *scene) {
			outlive(s.pod(0), 0, 7*time.Minute)
			statuses := s.pod(0).Status.ContainerStatuses
			statuses[0].Name, statuses[1].Name = "proxy", "main"
		}, "not-ready", time.Hour, 12},
		"workers after a success": {mpiJob, func(s *scene) {
			exit(s.pod(0), 0, "Completed", 9*time.Minute)
			s.Workload.Status.Succeeded = true
			s.setCondition("Succeeded", metav1.ConditionTrue, 8*time.Minute)
		}, "left-running", 8 * time.Minute, 8},
		"workers after a failure": {mpiJob, func(s *scene) {
			exit(s.pod(0), 1, "Error", 9*time.Minute)
			s.Workload.Status.Failed = true
			s.setCondition("Failed", metav1.ConditionTrue, 8*time.Minute)
		}, "left-running", 8 * time.Minute, 8},
		"workers that are being cleaned up": {mpiJob, func(s *scene) {
			s.Workload.Status.Succeeded = true
			s.eachPod(func(p *corev1.Pod) { p.DeletionTimestamp = new(ago(-time.Minute)) })
		}, "", 0, 8},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(test.manifest)
			test.change(s)
			report := Diagnose(&s.Snapshot)
			var cause string
			var since time.Duration
			if stuck := report.Stuck(); stuck != nil {
				cause, since = stuck.ID, now.Sub(report.Since.Time)
			}
			if cause != test.cause || since != test.since || report.Held[gpu] != test.held {
				t.Errorf("it is stuck by %q for %s, and holds %v: %v", cause, since, report.Held, report.Causes)
			}
		})
	}
}

func TestASharedClaimCountsOnce(t *testing.T) {
	const devices = "gpu.example.com.deviceclass.resource.k8s.io/devices"
	s := newScene(indexedJob)
	s.eachPod(func(p *corev1.Pod) {
		p.Spec.ResourceClaims = []corev1.PodResourceClaim{{ResourceClaimName: new("shared")}, {ResourceClaimTemplateName: new("own")}}
		p.Status.ResourceClaimStatuses = []corev1.PodResourceClaimStatus{{ResourceClaimName: new(p.Name)}}
		s.Allocations.Items = append(s.Allocations.Items, Allocation{p.Name, Accelerators{devices: 1}})
	})
	s.Allocations.Items = append(s.Allocations.Items, Allocation{"shared", Accelerators{devices: 10}}, Allocation{"another's", Accelerators{devices: 100}})
	refused(noRoom)(s.pod(0))
	if diff := cmp.Diff(Accelerators{gpu: 8, devices: 12}, Diagnose(&s.Snapshot).Held); diff != "" || !s.Needs().Allocations {
		t.Error(diff)
	}
}

func TestOnlyAFaultThatWaitingWillNotMendLasts(t *testing.T) {
	last := func(change func(*corev1.Pod)) func(*scene) { return func(s *scene) { change(s.pod(3)) } }
	unplaced := func(nodes int, more func(*scene)) func(*scene) {
		return func(s *scene) {
			for range nodes {
				s.addNode("4")
			}
			refused(noRoom)(s.pod(3))
			more(s)
		}
	}
	about := func(kind, reason, message string) func(*scene) {
		return func(s *scene) { s.addEvent(s.pod(3).UID, kind, reason, message, time.Minute) }
	}
	quota := func(gpus string) func(*scene) {
		return func(s *scene) {
			s.Pods.Items = s.Pods.Items[:3]
			full := corev1.ResourceList{"requests." + gpu: resource.MustParse(gpus)}
			s.Quotas.Items = []corev1.ResourceQuota{{Spec: corev1.ResourceQuotaSpec{Hard: full}, Status: corev1.ResourceQuotaStatus{Hard: full, Used: full}}}
		}
	}
	nothing := func(*scene) {}
	for name, test := range map[string]struct {
		change func(*scene)
		want   string
	}{
		"no such image":           {last(noImage), "image-pull"},
		"a pull timed out":        {last(func(p *corev1.Pod) { waits(p, time.Hour, "ErrImagePull", "context deadline exceeded") }), ""},
		"a slow pull":             {last(func(p *corev1.Pod) { waits(p, time.Hour, "ContainerCreating", "") }), ""},
		"a missing Secret":        {last(func(p *corev1.Pod) { waits(p, time.Hour, "CreateContainerConfigError", `secret "a" not found`) }), "missing-secret"},
		"a crash loop":            {last(func(p *corev1.Pod) { crashLooping(p, 9, time.Minute) }), "crash-loop"},
		"too few nodes":           {unplaced(3, nothing), "no-node-resources"},
		"busy nodes":              {unplaced(4, nothing), ""},
		"a cordoned node":         {unplaced(4, func(s *scene) { s.Nodes.Items[3].Spec.Unschedulable = true }), ""},
		"nodes not known":         {unplaced(0, nothing), ""},
		"a node is ordered":       {unplaced(3, about(corev1.EventTypeNormal, "TriggeredScaleUp", "pod triggered scale-up")), ""},
		"none can be":             {unplaced(3, about(corev1.EventTypeNormal, "NotTriggerScaleUp", "max node group size reached")), "no-node-resources"},
		"too small a quota":       {quota("12"), "quota"},
		"a quota that is in use":  {quota("16"), ""},
		"pods that can run apart": {unplaced(3, func(s *scene) { s.Workload.Meta.Annotations = map[string]string{api.AnnotationGang: "false"} }), ""},
		"a node boots, and has no devices yet": {unplaced(3, func(s *scene) {
			s.addNode("0", corev1.Taint{Key: "startup-taint.cluster-autoscaler.kubernetes.io/driver", Effect: corev1.TaintEffectNoSchedule})
			s.Nodes.Items[3].CreationTimestamp = ago(time.Minute)
		}), ""},
		"only an event says why the pull backs off": {func(s *scene) {
			waits(s.pod(3), time.Hour, "ImagePullBackOff", "Back-off pulling image")
			about(corev1.EventTypeWarning, "Failed", "Error: ImagePullBackOff")(s)
			about(corev1.EventTypeWarning, "Failed", "Failed to pull image: toomanyrequests")(s)
		}, ""},
		"a long init container": {last(func(p *corev1.Pod) {
			bound(p, time.Hour, corev1.PodPending)
			p.Status.InitContainerStatuses = []corev1.ContainerStatus{{Name: "fetch", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}}
		}), ""},
		"a crash for want of a peer that is on its way": {func(s *scene) {
			crashLooping(s.pod(0), 9, time.Minute)
			waits(s.pod(3), time.Hour, "ContainerCreating", "")
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(twoGroups)
			test.change(s)
			report := Diagnose(&s.Snapshot)
			var got string
			if lasting := Foresee(&s.Snapshot, report).Lasting; lasting != nil {
				got = lasting.ID
			}
			if got != test.want || report.Stuck() == nil {
				t.Errorf("got %q, of %v", got, report.Causes)
			}
		})
	}
}

func TestWhetherItHasRun(t *testing.T) {
	const ran, never, unsure = "true false", "false true", "false false"
	stages := func(first string) string {
		return "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, spec: {replicatedJobs: [{name: a, template: {spec: {template: {spec: {" + first + "}}}}}, " +
			"{name: b, dependsOn: [{name: a, status: Complete}], template: {spec: {" + template + "}}}]}}"
	}
	firstStageOver := func(s *scene) {
		exit(s.pod(0), 0, "Completed", time.Hour)
		noImage(s.pod(1))
	}
	gang := strings.Replace(indexedJob, "kind: Job,", `kind: Job, metadata: {annotations: {muster.dev/gang: "true"}},`, 1)
	for name, test := range map[string]struct {
		manifest string
		change   func(*scene)
		want     string
	}{
		"no pod was ever ready":         {gang, func(s *scene) { s.eachPod(noImage) }, never},
		"one of the first pods was not": {gang, func(s *scene) { noImage(s.pod(0)) }, never},
		"the others work apart":         {indexedJob, func(s *scene) { noImage(s.pod(0)) }, ran},
		"the others are enough":         {strings.Replace(gang, `gang: "true"`, `min-available: "2"`, 1), func(s *scene) { noImage(s.pod(0)) }, ran},
		"a replacement":                 {gang, func(s *scene) { noImage(s.pod(0)); s.pod(0).CreationTimestamp = ago(51 * time.Minute) }, unsure},
		"all were replaced": {gang, func(s *scene) {
			s.eachPod(func(p *corev1.Pod) { noImage(p); p.CreationTimestamp = ago(51 * time.Minute) })
		}, unsure},
		"it was ready once":                {gang, func(s *scene) { noImage(s.pod(0)); unreadySince(s.pod(0), time.Minute) }, ran},
		"a pod that is gone has succeeded": {gang, func(s *scene) { s.eachPod(noImage); s.setJobStatus(batchv1.JobStatus{Succeeded: 1}) }, ran},
		"only its data was prepared":       {stages("containers: [{name: main, image: fetch}]"), firstStageOver, never},
		"an earlier stage has trained":     {stages(container), firstStageOver, ran},
		"its user has resumed it": {gang, func(s *scene) {
			s.eachPod(noImage)
			s.setCondition("Suspended", metav1.ConditionFalse, 55*time.Minute)
		}, unsure},
		"after Muster had suspended it": {gang, func(s *scene) {
			s.eachPod(noImage)
			s.setCondition("Suspended", metav1.ConditionFalse, 55*time.Minute)
			s.Workload.Meta.Annotations[api.AnnotationSuspended] = SuspensionRecord(ago(56*time.Minute).Time, "why")
		}, never},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(test.manifest)
			test.change(s)
			if o := Foresee(&s.Snapshot, Diagnose(&s.Snapshot)); fmt.Sprint(o.Ran, o.NeverRan) != test.want {
				t.Errorf("got %+v", o)
			}
		})
	}
}
