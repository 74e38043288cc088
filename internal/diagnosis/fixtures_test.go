package diagnosis

import (
	"flag"
	"fmt"
	"os"
	"path"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/validation/rules"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds"
)

func TestMain(m *testing.M) {
	utilruntime.Must(flag.Set("rapid.seed", "1")) // The command line is parsed later, and wins.
	os.Exit(m.Run())
}

var now = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) metav1.Time { return metav1.NewTime(now.Add(-d)) }

const (
	container = "containers: [{name: main, image: train, resources: {limits: {nvidia.com/gpu: 4}}}]"
	template  = "template: {spec: {restartPolicy: Never, " + container + "}}"

	indexedJob = "{apiVersion: batch/v1, kind: Job, spec: {completionMode: Indexed, parallelism: 3, completions: 3, " + template + "}}"
	twoGroups  = "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, spec: {replicatedJobs: [{name: w, replicas: 2, template: {spec: {parallelism: 2, completions: 2, " + template + "}}}]}}"
	twoServers = "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, spec: {replicas: 2, leaderWorkerTemplate: {size: 2, workerTemplate: {spec: {" + container + "}}}}}"
)

// scene is a snapshot that a test changes. It starts with every pod running, for an hour.
type scene struct {
	Snapshot
}

func decode(manifest string) *workload.Workload {
	var typeMeta metav1.TypeMeta
	utilruntime.Must(yaml.Unmarshal([]byte(manifest), &typeMeta))
	data, err := yaml.YAMLToJSON([]byte(manifest))
	utilruntime.Must(err)
	w, err := kinds.Builtin().Get(schema.FromAPIVersionAndKind(typeMeta.APIVersion, typeMeta.Kind)).Decode(data)
	utilruntime.Must(err)
	w.Meta.Namespace, w.Meta.Name, w.Meta.UID, w.Meta.CreationTimestamp = "team", "train", "train", ago(time.Hour)
	w.Status.Observed = true
	return w
}

func emptyScene(manifest string) *scene {
	s := &scene{Snapshot{Now: now, Rules: rules.Builtin(), Workload: decode(manifest)}}
	s.Pods.Read, s.Children.Read, s.Events.Read = true, true, true
	return s
}

func newScene(manifest string) *scene {
	s := emptyScene(manifest)
	for at := range s.Workload.Positions() {
		s.addPod(at)
	}
	return s
}

func (s *scene) addPod(at workload.Position) *corev1.Pod {
	p := s.Workload.Pod(at)
	if p.Name == "" {
		p.Name = fmt.Sprintf("%s%03d", p.GenerateName, len(s.Pods.Items))
	}
	p.UID, p.CreationTimestamp = types.UID(p.Name), ago(time.Hour-time.Duration(len(s.Pods.Items))*time.Second)
	p.Spec.NodeName, p.Spec.SchedulerName = "node-0", corev1.DefaultSchedulerName
	p.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	s.addOwner(&p.OwnerReferences[0])
	s.Pods.Items = append(s.Pods.Items, *p)
	return s.pod(len(s.Pods.Items) - 1)
}

func (s *scene) addOwner(owner *metav1.OwnerReference) {
	w := s.Workload
	if owner.UID == w.Meta.UID {
		return
	}
	owner.UID = types.UID(owner.Kind + "/" + owner.Name)
	child := metav1.ObjectMeta{
		Name: owner.Name, UID: owner.UID, Labels: map[string]string{w.Kind.NameLabel: w.Meta.Name},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(w.Meta, w.Kind.GroupVersionKind)},
	}
	added := Child{Meta: &child}
	if kind := kinds.Builtin().Get(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind)); kind != nil {
		added.Workload = kind.Wrap(&batchv1.Job{ObjectMeta: child, Status: batchv1.JobStatus{StartTime: new(ago(time.Hour))}}, nil)
	}
	s.Children.Items = append(s.Children.Items, added)
}

func (s *scene) pod(i int) *corev1.Pod { return &s.Pods.Items[i] }

func (s *scene) eachPod(change func(*corev1.Pod)) {
	for i := range s.Pods.Items {
		change(s.pod(i))
	}
}

func (s *scene) addEvent(about types.UID, kind, reason, message string, age time.Duration) {
	s.Events.Items = append(s.Events.Items, corev1.Event{
		InvolvedObject: corev1.ObjectReference{UID: about, Kind: "Object", Name: path.Base(string(about))},
		Type:           kind, Reason: reason, Message: message, LastTimestamp: ago(age),
	})
}

func (s *scene) addNode(gpus string, taints ...corev1.Taint) {
	s.Nodes.Read = true
	s.Nodes.Items = append(s.Nodes.Items, corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", len(s.Nodes.Items))},
		Spec:       corev1.NodeSpec{Taints: taints},
		Status:     corev1.NodeStatus{Allocatable: corev1.ResourceList{"pods": resource.MustParse("100"), "nvidia.com/gpu": resource.MustParse(gpus)}},
	})
}

// refused takes a pod off its node. Without a message, no scheduler has seen it.
func refused(schedulerMessage string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.Spec.NodeName, p.Status = "", corev1.PodStatus{Phase: corev1.PodPending}
		if schedulerMessage != "" {
			p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: schedulerMessage}}
		}
	}
}

func bound(p *corev1.Pod, age time.Duration, phase corev1.PodPhase) {
	p.Status = corev1.PodStatus{Phase: phase, Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: ago(age)}}}
}

func exit(p *corev1.Pod, code int32, reason string, age time.Duration) {
	p.Status = corev1.PodStatus{Phase: corev1.PodFailed, ContainerStatuses: []corev1.ContainerStatus{{
		Name: "main", State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, FinishedAt: ago(age)}},
	}}}
	if code == 0 {
		p.Status.Phase = corev1.PodSucceeded
	}
}

func crashLooping(p *corev1.Pod, restarts int32, age time.Duration) {
	exit(p, 1, "Error", age)
	status := &p.Status.ContainerStatuses[0]
	p.Status.Phase, status.RestartCount, status.LastTerminationState = corev1.PodRunning, restarts, status.State
	status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}
}

func (s *scene) fail(reason, message string) {
	s.Workload.Status.Failed = true
	s.Workload.Status.Conditions = []metav1.Condition{{Type: "Failed", Status: metav1.ConditionTrue, Reason: reason, Message: message, LastTransitionTime: ago(0)}}
}

// setJobStatus is for a scene of a Job.
func (s *scene) setJobStatus(status batchv1.JobStatus) {
	job := s.Workload.Object.(*batchv1.Job)
	job.Status = status
	s.Workload.Status.Progress = s.Workload.Kind.Wrap(job, nil).Status.Progress
}
