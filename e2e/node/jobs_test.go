//go:build linux

package node

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/internal/realnode"
	"github.com/muster-dev/muster/internal/testing/build"
)

// patience is how long a job may take, while others import PyTorch on the same two cores.
const patience = 8 * time.Minute

// runnable returns a workload of two pods that have the frameworks and, in /scripts, the files of testdata. Its first failure is its last.
func runnable(kind string) build.Builder { return runnableWith(realnode.Frameworks, kind) }

func runnableWith(software realnode.Software, kind string) build.Builder {
	b := build.New(kind).Template(func(t *corev1.PodTemplateSpec) {
		t.Spec.TerminationGracePeriodSeconds = new(int64(1))
		t.Spec.Volumes = []corev1.Volume{{Name: "scripts", VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: "scripts"}, DefaultMode: new(int32(0o555)),
		}}}}
		main := &t.Spec.Containers[0]
		main.Image, main.WorkingDir, main.VolumeMounts = realnode.BaseImage, "/scripts", []corev1.VolumeMount{{Name: "scripts", MountPath: "/scripts"}}
		software.Mount(&t.Spec)
	})
	switch kind {
	case "Job":
		return b.Set("spec.backoffLimit", "0")
	case "JobSet":
		return b.Template(restart(corev1.RestartPolicyNever)).Set("spec.replicatedJobs.worker.template.spec.backoffLimit", "0")
	case "PyTorchJob":
		return b.Set("spec.pytorchReplicaSpecs.Master.restartPolicy", `"Never"`).Set("spec.pytorchReplicaSpecs.Worker.restartPolicy", `"Never"`)
	case "MPIJob":
		return b.Pods(3).Template(func(t *corev1.PodTemplateSpec) {
			t.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(realnode.MPIUser))}
		}).
			Set("spec.sshAuthMountPath", `"`+realnode.MPIKeys+`"`).Set("spec.launcherCreationPolicy", `"WaitForWorkersReady"`).
			Set("spec.mpiReplicaSpecs.Launcher.restartPolicy", `"Never"`).Set("spec.runPolicy.backoffLimit", "0")
	}
	return b
}

func restart(policy corev1.RestartPolicy) func(*corev1.PodTemplateSpec) {
	return func(t *corev1.PodTemplateSpec) { t.Spec.RestartPolicy = policy }
}

func command(words ...string) func(*corev1.PodTemplateSpec) {
	return func(t *corev1.PodTemplateSpec) { t.Spec.Containers[0].Command = words }
}

func script(text string) func(*corev1.PodTemplateSpec) { return command("sh", "-c", text) }

// env takes NAME=VALUE.
func env(variables ...string) func(*corev1.PodTemplateSpec) {
	return func(t *corev1.PodTemplateSpec) {
		for _, variable := range variables {
			name, value, _ := strings.Cut(variable, "=")
			t.Spec.Containers[0].Env = append(t.Spec.Containers[0].Env, corev1.EnvVar{Name: name, Value: value})
		}
	}
}

// job is a workload in the cluster, alone in its namespace.
type job struct {
	*unstructured.Unstructured
	warnings []string
	// logs keeps what each container last showed, by POD/CONTAINER, since a controller deletes pods when it gives up.
	logs map[string]string
}

func start(t *testing.T, namespace string, b build.Builder) *job {
	t.Helper()
	scripts := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "scripts"}, Data: map[string]string{}}
	files, err := os.ReadDir("testdata")
	check(t, err)
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join("testdata", file.Name()))
		check(t, err)
		scripts.Data[file.Name()] = string(content)
	}
	check(t, c.Client.Create(t.Context(), scripts))

	startingNow <- struct{}{}
	defer func() { <-startingNow }()
	answer := c.Create(t, namespace, b.String())
	j := &job{Unstructured: answer.Must(t), warnings: answer.Warnings, logs: map[string]string{}}
	// Some pods never get an address, and their test goes on all the same.
	_ = wait.PollUntilContextTimeout(t.Context(), time.Second, 20*time.Second, false, func(ctx context.Context) (bool, error) {
		pods, err := c.Pods(ctx, namespace)
		return len(pods) > 0 && !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Status.PodIP == "" }), err
	})
	return j
}

// startingNow lets two workloads start at a time. A kubelet that is swamped reports addresses so late that good jobs time out.
var startingNow = make(chan struct{}, 2)

// await polls like cluster.WaitFor, for longer. If it gives up, it shows the pods and their logs.
func (j *job) await(t *testing.T, what string, holds func(pods []corev1.Pod) bool) {
	t.Helper()
	var pods []corev1.Pod
	err := wait.PollUntilContextTimeout(t.Context(), 2*time.Second, patience, true, func(ctx context.Context) (_ bool, err error) {
		// The logs are read last, so they are no older than the state.
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(j), j.Unstructured); err != nil {
			return false, err
		}
		if pods, err = c.Pods(ctx, j.GetNamespace()); err != nil {
			return false, err
		}
		j.readLogs(ctx, pods)
		return holds(pods), nil
	})
	if err != nil {
		for _, pod := range pods {
			t.Logf("%s is %s: %+v", pod.Name, pod.Status.Phase, slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses))
		}
		t.Fatalf("gave up waiting until %s: %v\n%s", what, err, j.output())
	}
}

func (j *job) readLogs(ctx context.Context, pods []corev1.Pod) {
	for _, pod := range pods {
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			key := pod.Name + "/" + container.Name
			if end := container.State.Terminated; end != nil && end.Message != "" { // A program that could not start has no log.
				j.logs[key] = end.Message
			} else if container.State.Waiting == nil {
				if log, err := c.Clientset.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{Container: container.Name}).DoRaw(ctx); err == nil && len(log) > len(j.logs[key]) {
					j.logs[key] = string(log)
				}
			}
		}
	}
}

func (j *job) output() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(j.logs)) {
		fmt.Fprintf(&text, "--- %s\n%s\n", name, strings.TrimSpace(j.logs[name]))
	}
	return text.String()
}

// is says whether the workload's controller has set one of the conditions.
func (j *job) is(conditions ...string) bool {
	document, _ := j.MarshalJSON() // It came from JSON.
	return slices.ContainsFunc(gjson.GetBytes(document, `status.conditions.#(status=="True")#.type`).Array(), func(set gjson.Result) bool {
		return slices.Contains(conditions, set.Str)
	})
}

func (j *job) succeeded() bool { return j.is("Complete", "Completed", "Succeeded") }

func (j *job) ended([]corev1.Pod) bool { return j.succeeded() || j.is("Failed") }

var resultLine = regexp.MustCompile(`(rank \d+ of \d+ (?:has the sum \d+|has met the others)) at (\S+)`)

// results returns what the ranks have printed, in order, and the number of pods that they ran in.
func (j *job) results() (lines []string, pods int) {
	hosts := sets.New[string]()
	for _, match := range resultLine.FindAllStringSubmatch(j.output(), -1) {
		lines = append(lines, match[1])
		hosts.Insert(match[2])
	}
	slices.Sort(lines)
	return lines, hosts.Len()
}

// allReduced returns what the ranks of one run print once each has added its rank plus one.
func allReduced(ranks int) (lines []string) {
	for rank := range ranks {
		lines = append(lines, fmt.Sprintf("rank %d of %d has the sum %d", rank, ranks, ranks*(ranks+1)/2))
	}
	return lines
}

// expectResults waits for the workload's success or, since a LeaderWorkerSet has none, for its results.
func (j *job) expectResults(t *testing.T, want []string, wantPods int) {
	t.Helper()
	endless := j.GetKind() == "LeaderWorkerSet"
	j.await(t, "the ranks have their results", func(pods []corev1.Pod) bool {
		// A PyTorchJob succeeds with its master, a moment before its workers end.
		got, _ := j.results()
		return j.is("Failed") || (endless || j.succeeded()) && (len(got) >= len(want) || !endless && !slices.ContainsFunc(pods, isRunning))
	})
	got, pods := j.results()
	if diff := cmp.Diff(want, got); diff != "" || pods != wantPods || !endless && !j.succeeded() {
		t.Fatalf("want success in %d pods, got the status %v and %d pods; results (-want +got):\n%s%s", wantPods, j.Object["status"], pods, diff, j.output())
	}
}

func isRunning(pod corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning }

// expectFailure waits for the workload to fail, with some words in a log.
func (j *job) expectFailure(t *testing.T, words string) {
	t.Helper()
	j.await(t, "the workload has ended", j.ended)
	if j.succeeded() || !strings.Contains(j.output(), words) {
		t.Fatalf("want a failure with %q, got the status %v:\n%s", words, j.Object["status"], j.output())
	}
}
