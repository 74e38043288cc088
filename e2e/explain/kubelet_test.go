package explain

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
)

// slowToStop keeps a deleted pod in sight. It stands for the time that a real container takes to stop.
const slowToStop = "finalizers: [example.com/slow]"

func waiting(reason, message string) corev1.ContainerStatus {
	return corev1.ContainerStatus{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}}
}

func ended(reason string, exitCode int32, ago time.Duration) corev1.ContainerStatus {
	end := &corev1.ContainerStateTerminated{Reason: reason, ExitCode: exitCode, FinishedAt: metav1.NewTime(time.Now().Add(-ago))}
	return corev1.ContainerStatus{State: corev1.ContainerState{Terminated: end}}
}

func backingOff(last corev1.ContainerStatus) corev1.ContainerStatus {
	status := waiting("CrashLoopBackOff", "back-off 40s restarting failed container=main")
	status.LastTerminationState, status.RestartCount = last.State, 3
	return status
}

func setContainer(t *testing.T, pod *corev1.Pod, phase corev1.PodPhase, container corev1.ContainerStatus) {
	t.Helper()
	c.UpdatePodStatus(t, pod, func(status *corev1.PodStatus) {
		container.Name, container.Image = pod.Spec.Containers[0].Name, pod.Spec.Containers[0].Image
		status.Phase, status.ContainerStatuses = phase, []corev1.ContainerStatus{container}
	})
}

// boundPods waits until so many pods have a node, and returns them in the order of their names.
func boundPods(t *testing.T, ns string, count int) (pods []corev1.Pod) {
	t.Helper()
	cluster.WaitFor(t, "the pods have nodes", func(ctx context.Context) (err error) {
		if pods, err = c.Pods(ctx, ns); len(pods) != count || slices.ContainsFunc(pods, func(p corev1.Pod) bool { return p.Spec.NodeName == "" }) {
			return errors.Join(err, errors.New("some do not"))
		}
		return nil
	})
	return pods
}

func starting(cause string, says ...string) answer {
	return answer{state: diagnosis.StateStarting, cause: cause, only: true, says: says}
}

func failed(cause string, says ...string) answer {
	return answer{state: diagnosis.StateFailed, cause: cause, says: says}
}

func TestContainersDoNotRun(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	const mount = "volumeMounts: [{name: data, mountPath: /data}]"
	for name, test := range map[string]struct {
		shape     shape
		phase     corev1.PodPhase
		container corev1.ContainerStatus
		want      answer
	}{
		"nothing is wrong yet": {phase: corev1.PodPending, container: waiting("ContainerCreating", ""), want: starting("", "++")},
		"image": {
			phase: corev1.PodPending, container: waiting("ImagePullBackOff", `Back-off pulling image "example.com/train:1"`),
			want: starting("image-pull", `"example.com/train:1" cannot be pulled [image-pull] (2 pods)`),
		},
		"Secret in a variable": {
			shape: shape{container: "envFrom: [{secretRef: {name: token}}]"},
			phase: corev1.PodPending, container: waiting("CreateContainerConfigError", `secret "token" not found`),
			want: starting("missing-secret", `"token"`),
		},
		"Secret in a volume": {
			shape: shape{container: mount, pod: "volumes: [{name: data, secret: {secretName: token}}]"},
			phase: corev1.PodPending, container: waiting("ContainerCreating", ""),
			want: starting("missing-secret", `"token"`),
		},
		"ConfigMap in a volume": {
			shape: shape{container: mount, pod: "volumes: [{name: data, configMap: {name: settings}}]"},
			phase: corev1.PodPending, container: waiting("ContainerCreating", ""),
			want: starting("missing-config-map", `"settings"`),
		},
		"crash loop": {
			shape: shape{pod: "restartPolicy: OnFailure", spec: "backoffLimit: 100"},
			phase: corev1.PodRunning, container: backingOff(ended("Error", 2, 0)),
			want: starting("crash-loop", "exit code 2", "--previous"),
		},
		"out of memory in a loop": {
			shape: shape{pod: "restartPolicy: OnFailure", spec: "backoffLimit: 100", container: "resources: {limits: {memory: 2Gi}}"},
			phase: corev1.PodRunning, container: backingOff(ended("OOMKilled", 137, 0)),
			want: starting("out-of-memory", "which is 2Gi"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ns := c.Namespace(t)
			test.shape.podMeta = manual
			c.Create(t, ns, job(test.shape)).Must(t)
			for _, pod := range boundPods(t, ns, 2) {
				setContainer(t, &pod, test.phase, test.container)
			}
			expect(t, ns, "job/train", test.want)
		})
	}
}

func TestMountFails(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, job(shape{pods: 1, podMeta: manual, container: "volumeMounts: [{name: data, mountPath: /data}]", pod: "volumes: [{name: data, nfs: {server: nfs.example.com, path: /}}]"})).Must(t)
	pod := &boundPods(t, ns, 1)[0]
	setContainer(t, pod, corev1.PodPending, waiting("ContainerCreating", ""))
	if err := c.Client.Create(t.Context(), &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: ns, Name: "mount"},
		InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: ns, Name: pod.Name, UID: pod.UID},
		Type:           corev1.EventTypeWarning, Reason: "FailedMount", Source: corev1.EventSource{Component: "kubelet"},
		Message: "MountVolume.SetUp failed for volume \"data\" : mount failed: exit status 32\nOutput: mount.nfs: Connection timed out",
	}); err != nil {
		t.Fatal(err)
	}
	expect(t, ns, "job/train", starting("mount-failed", "Connection timed out", "! stuck"))
}

func TestRankThatFailedFirstIsNamed(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	for kind, test := range map[string]struct {
		shape shape
		want  string
	}{
		"job":        {shape{pods: 4, spec: "backoffLimit: 3, podReplacementPolicy: Failed"}, "Rank 2 failed first"},
		"jobset":     {shape{pods: 2, groups: 2}, "Rank 0 of train-workers-1 failed first"},
		"pytorchjob": {shape{pods: 4}, "Rank 2 (worker 1) failed first"},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			ns := c.Namespace(t)
			test.shape.podMeta = manual + ", " + slowToStop
			c.Create(t, ns, makers[kind](test.shape)).Must(t)
			pods := boundPods(t, ns, 4)
			// Containers end before their pods do, so the controller hears of the failures only now.
			ends := []corev1.ContainerStatus{ended("Error", 1, 20*time.Second), ended("Error", 1, 25*time.Second), ended("OOMKilled", 137, 30*time.Second), ended("Error", 1, 20*time.Second)}
			for _, phase := range []corev1.PodPhase{corev1.PodRunning, corev1.PodFailed} {
				for _, i := range []int{2, 1, 0, 3} {
					if phase == corev1.PodRunning || i == 2 || kind == "job" {
						setContainer(t, &pods[i], phase, ends[i])
					}
				}
			}
			expect(t, ns, kind+"/train", failed("out-of-memory", test.want))
		})
	}
}

func TestEvictionByTheKubelet(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, job(shape{pods: 1, podMeta: manual, spec: "backoffLimit: 0"})).Must(t)
	c.UpdatePodStatus(t, &boundPods(t, ns, 1)[0], func(status *corev1.PodStatus) {
		status.Phase, status.Reason, status.Message = corev1.PodFailed, "Evicted", "The node was low on resource: ephemeral-storage. "
	})
	expect(t, ns, "job/train", failed("evicted", "low on resource: ephemeral-storage", "[backoff-limit]"))
}

func TestEvictionByADrain(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Create(t, ns, job(shape{pods: 1, spec: "backoffLimit: 0", podMeta: slowToStop})).Must(t)
	pod := &c.WaitForReadyPods(t, ns, 1)[0]
	if err := c.Client.SubResource("eviction").Create(t.Context(), pod, &policyv1.Eviction{}); err != nil {
		t.Fatal(err)
	}
	expect(t, ns, "job/train", failed("evicted", "Eviction API"))
}

func TestDeadlinePasses(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	for kind, spec := range map[string]string{"job": "activeDeadlineSeconds: 1", "pytorchjob": "runPolicy: {activeDeadlineSeconds: 1}"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			ns := c.PlainNamespace(t)
			object := c.Create(t, ns, makers[kind](shape{spec: spec})).Must(t)
			// The Kubeflow operator sets no timer: it sees a passed deadline only when an event wakes it.
			c.KeepTouching(t, object)
			want := failed("deadline", "activeDeadlineSeconds")
			want.only = true
			expect(t, ns, kind+"/train", want)
		})
	}
}

// With this restart policy the controller deletes the pods when it gives up, and the limit is all that is left.
func TestBackoffLimitIsReached(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, job(shape{pods: 1, podMeta: manual, pod: "restartPolicy: OnFailure", spec: "backoffLimit: 2"})).Must(t)
	setContainer(t, &boundPods(t, ns, 1)[0], corev1.PodRunning, backingOff(ended("Error", 1, 0)))
	expect(t, ns, "job/train", failed("backoff-limit", "spec.backoffLimit", "which was first is not known"))
}

func TestGroupIsRecreated(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.Namespace(t)
	c.Create(t, ns, leaderWorkerSet(shape{podMeta: manual})).Must(t)
	setContainer(t, &boundPods(t, ns, 2)[1], corev1.PodRunning, backingOff(ended("Error", 1, 0)))
	expect(t, ns, "lws/train", starting("restarting", "train-0-1 failed"))
}
