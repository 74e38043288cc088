//go:build linux

package node

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/internal/realnode"
	"github.com/muster-dev/muster/internal/cli/status"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/testing/build"
)

// explanation is what "muster explain" and "muster status" should both say.
type explanation struct {
	// state is not compared if it is empty.
	state diagnosis.State
	// cause is the id of the first cause.
	cause string
	// says holds parts of explain's text.
	says []string
	// log is part of what the remedy's "kubectl logs" prints.
	log string
}

func (j *job) expectExplained(t *testing.T, want explanation) {
	t.Helper()
	var last error
	defer func() {
		if last != nil {
			t.Log(last)
		}
	}()
	j.await(t, fmt.Sprintf("it is explained as %+v", want), func([]corev1.Pod) bool {
		last = j.isExplained(t, want)
		return last == nil
	})
}

func (j *job) isExplained(t *testing.T, want explanation) error {
	t.Helper()
	var listing status.Listing
	check(t, json.Unmarshal([]byte(c.CLI("status", "--namespace", j.GetNamespace(), "--output=json").Must(t)), &listing))
	if rows := listing.Workloads; len(rows) != 1 || rows[0].Cause != want.cause || want.state != "" && rows[0].State != want.state {
		return fmt.Errorf("status lists %+v", rows)
	}
	text := j.explain(t)
	says := want.says
	if want.cause != "" {
		says = append(says, "["+want.cause+"]")
	}
	for _, part := range says {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			return fmt.Errorf("%q is not in:\n%s", part, text)
		}
	}
	if want.log != "" {
		// A container that is restarted just now has another log.
		if got := c.Kubectl(strings.Fields(strings.TrimPrefix(logCommand.FindString(text), "kubectl"))...).Run(t); !strings.Contains(got.Stdout, want.log) {
			return fmt.Errorf("the remedy does not show %q:\n%s%s", want.log, text, got)
		}
	}
	t.Log("\n" + text)
	return nil
}

var logCommand = regexp.MustCompile(`kubectl -n \S+ logs .*`)

func (j *job) explain(t *testing.T) string {
	t.Helper()
	return c.CLI("explain", j.GetKind()+"/"+j.GetName(), "--namespace", j.GetNamespace()).Must(t)
}

func withVolume(source corev1.VolumeSource) func(*corev1.PodTemplateSpec) {
	return func(t *corev1.PodTemplateSpec) {
		t.Spec.Volumes = append(t.Spec.Volumes, corev1.Volume{Name: "data", VolumeSource: source})
		t.Spec.Containers[0].VolumeMounts = append(t.Spec.Containers[0].VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: "/data"})
	}
}

func withInit(line string) func(*corev1.PodTemplateSpec) {
	return func(t *corev1.PodTemplateSpec) {
		t.Spec.InitContainers = []corev1.Container{{Name: "fetch", Image: realnode.BaseImage, Command: []string{"sh", "-c", line}}}
	}
}

func TestKubeletsOwnWordsAreExplained(t *testing.T) {
	inParallel(t)
	const starting, failed = diagnosis.StateStarting, diagnosis.StateFailed
	idle := runnable("JobSet").Template(command("sleep", "inf"))
	retrying := idle.Template(restart(corev1.RestartPolicyOnFailure)).Set("spec.replicatedJobs.worker.template.spec.backoffLimit", "100")
	token := corev1.LocalObjectReference{Name: "token"}
	for _, test := range []struct {
		name     string
		workload build.Builder
		want     explanation
	}{
		{
			// Nothing listens on that port in the node's own network.
			"a missing image", idle.Container(func(c *corev1.Container) { c.Image = "localhost:5000/absent:1" }),
			explanation{state: starting, cause: "image-pull", says: []string{`The image "localhost:5000/absent:1" cannot be pulled`, "connection refused"}},
		},
		{
			"a missing Secret in a volume", idle.Template(withVolume(corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: token.Name}})),
			explanation{state: starting, cause: "missing-secret", says: []string{`The Secret "token" does not exist`}},
		},
		{
			"a missing Secret in envFrom", idle.Container(func(c *corev1.Container) {
				c.EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: token}}}
			}),
			explanation{state: starting, cause: "missing-secret", says: []string{`Kubelet: secret "token" not found`}},
		},
		{
			"a failed mount", idle.Template(withVolume(corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/run/absent", Type: new(corev1.HostPathDirectory)}})),
			explanation{state: starting, cause: "mount-failed", says: []string{"/run/absent is not a directory"}},
		},
		{
			"root under runAsNonRoot", idle.Container(func(c *corev1.Container) { c.SecurityContext = &corev1.SecurityContext{RunAsNonRoot: new(true)} }),
			explanation{state: starting, cause: "container-setup", says: []string{"image will run as root"}},
		},
		{
			"a missing program", idle.Template(command("absent")),
			explanation{state: failed, cause: "container-failed", says: []string{"could not start its command", "executable file not found"}},
		},
		{
			"a crash loop", retrying.Template(script(`[ "$JOB_COMPLETION_INDEX" = 1 ] && echo no such device && exit 3; sleep inf`)),
			explanation{state: starting, cause: "crash-loop", says: []string{"Rank 1 is in a crash loop, with exit code 3"}, log: "no such device"},
		},
		{
			"an init container that fails", idle.Template(withInit("echo no such bucket; exit 4")),
			explanation{state: failed, cause: "container-failed", says: []string{"exited with code 4", "-c fetch"}, log: "no such bucket"},
		},
		{
			"an init container that keeps failing", retrying.Template(withInit("echo no such bucket; exit 4")),
			explanation{state: starting, cause: "crash-loop", says: []string{"with exit code 4", "-c fetch"}, log: "no such bucket"},
		},
		{
			// Each index may fail once, so the Job keeps all three pods.
			"a rank that dies first", torchrun("Job").Pods(3).Template(command("torchrun", "torch_dies.py")).
				Set("spec.completionMode", `"Indexed"`).Set("spec.backoffLimit", "3").Set("spec.backoffLimitPerIndex", "0"),
			explanation{state: failed, cause: "container-failed", says: []string{"Rank 1 failed first", "Others followed"}, log: "the loss is NaN"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			start(t, c.Namespace(t), test.workload).expectExplained(t, test.want)
		})
	}
}

func TestPodsGoOnOnceTheSecretExists(t *testing.T) {
	inParallel(t)
	j := start(t, c.Namespace(t), runnable("JobSet").Template(command("sleep", "inf")).
		Template(withVolume(corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "token"}})))
	j.expectExplained(t, explanation{state: diagnosis.StateStarting, cause: "missing-secret"})
	c.Create(t, j.GetNamespace(), `{apiVersion: v1, kind: Secret, metadata: {name: token}}`).Must(t)
	j.expectExplained(t, explanation{state: diagnosis.StateRunning, says: []string{"2 of 2 pods ready"}})
}
