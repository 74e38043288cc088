package status

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

// requests returns what Muster has asked of the API server, from the audit log.
func requests() (events []auditv1.Event) {
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(c.LogDir(), "kube-apiserver.log"))))) {
		var event auditv1.Event
		if json.Unmarshal([]byte(line), &event) == nil && event.ObjectRef != nil {
			events = append(events, event)
		}
	}
	return events
}

// This one runs alone, since it restarts the server.
func TestEventsFollowTheCauseAcrossLeaders(t *testing.T) {
	ns := c.Namespace(t)
	c.Create(t, ns, job("Job", "train").Template(manual).String()).Must(t)
	block(t, ns, "train", 2, waiting("ErrImagePull", "\x1b[2Jnot\nfound "+strings.Repeat("x", 5000)))
	setPolicy(t, ns, "stuck: {after: 1s}")
	if message := awaitVerdicts(t, ns, "train", "Stuck image-pull").Message; len(message) > 1024 ||
		!strings.Contains(message, `\x1b[2Jnot found x`) || !strings.HasSuffix(message, "imagePullSecrets.") {
		t.Errorf("got the message %q", message)
	}

	c.Muster.Start(t)
	// The new leader looks at workloads in the order of their names.
	c.Create(t, ns, job("Job", "witness").Select("pool", "absent").String()).Must(t)
	awaitVerdicts(t, ns, "witness", "Stuck no-node-selector")
	awaitVerdicts(t, ns, "train", "Stuck image-pull")

	pods := block(t, ns, "train", 2, noSuchToken)
	awaitVerdicts(t, ns, "train", "Stuck image-pull, Stuck missing-secret")
	c.Muster.Stop()
	for i := range pods {
		c.ReadyPod(t, &pods[i])
	}
	c.Muster.Start(t)
	if last := awaitVerdicts(t, ns, "train", "Stuck image-pull, Stuck missing-secret, Unstuck missing-secret"); last.Type != corev1.EventTypeNormal {
		t.Errorf("got %v", last)
	}
}

func TestHealthyWorkloadsCostNoCallAndNoSecretIsLookedUp(t *testing.T) {
	t.Parallel()
	healthy, other := c.Namespace(t), c.Namespace(t)
	for _, kind := range []string{"Job", "JobSet"} {
		c.Create(t, healthy, job(kind, strings.ToLower(kind)).String()).Must(t)
	}
	const stage = `template: {spec: {template: {spec: {containers: [{name: main, image: example.com/train:1}]}}}}`
	c.Create(t, healthy, `{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: stages}, spec: {replicatedJobs: [
  {name: prepare, `+stage+`}, {name: train, dependsOn: [{name: prepare, status: Complete}], `+stage+`}]}}`).Must(t)
	c.WaitForReadyPods(t, healthy, 5)
	setPolicy(t, healthy, "stuck: {after: 1s}")

	c.Create(t, other, job("Job", "witness").Pods(1).Template(manual).Template(spec(func(s *corev1.PodSpec) {
		s.Volumes = []corev1.Volume{{Name: "token", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "token"}}}}
		s.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "token", MountPath: "/token"}}
	})).String()).Must(t)
	pod := block(t, other, "witness", 1, waiting("ContainerCreating", ""))[0]
	c.Create(t, other, `{apiVersion: v1, kind: Event, metadata: {name: mount}, type: Warning, reason: FailedMount,
  involvedObject: {kind: Pod, namespace: `+other+`, name: `+pod.Name+`, uid: `+string(pod.UID)+`},
  message: 'MountVolume.SetUp failed for volume "token" : secret "token" not found'}`).Must(t)
	setPolicy(t, other, "stuck: {after: 3s}")
	awaitVerdicts(t, other, "witness", "Stuck missing-secret")

	for _, request := range requests() {
		about := request.ObjectRef
		if about.Namespace == healthy && request.Verb == "list" && (about.Resource == "pods" || about.Resource == "events") ||
			about.Namespace == other && (about.Resource == "secrets" || about.Resource == "configmaps") {
			t.Errorf("Muster asked: %s %s", request.Verb, request.RequestURI)
		}
	}
}
