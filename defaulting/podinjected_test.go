package defaulting_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/testing/build"
)

const bucketPolicy = `
pod: {sharedMemory: true, volumes: [{name: data, emptyDir: {}}], initContainers: [{name: warm, image: warm}, {name: check, image: check}]}
container: {env: [{name: SITE, value: east}], volumeMounts: [{name: data, mountPath: /data}]}`

// outline lists a pod's containers in order, with a star on each that has any of bucketPolicy's defaults.
func outline(pod *corev1.Pod) string {
	var names []string
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers[1:]) {
		if c.Name == "kubectl-delivery" {
			continue // The MPI operator's own.
		}
		if len(c.VolumeMounts) > 0 || variable(c, "SITE") != "" {
			c.Name += "*"
		}
		names = append(names, c.Name)
	}
	return strings.Join(names, " ")
}

func TestInjectedContainersGetNoDefaults(t *testing.T) {
	sidecar := corev1.Container{Name: "sidecar", Image: "theirs", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}
	first := func(c corev1.Container) func(*corev1.PodSpec) {
		return func(spec *corev1.PodSpec) { spec.InitContainers = slices.Insert(spec.InitContainers, 0, c) }
	}
	beside := func(name string) func(*corev1.PodSpec) {
		return func(spec *corev1.PodSpec) { spec.Containers = append(spec.Containers, corev1.Container{Name: name}) }
	}
	ownInit := func(t *corev1.PodTemplateSpec) {
		t.Spec.InitContainers = []corev1.Container{{Name: "own", Image: "own"}}
	}
	stub := func(t *corev1.PodTemplateSpec) { beside("istio-proxy")(&t.Spec) }
	none := func(*corev1.PodTemplateSpec) {}
	for name, test := range map[string]struct {
		template func(*corev1.PodTemplateSpec)
		inject   func(*corev1.PodSpec)
		want     string
	}{
		"a sidecar":                     {none, first(sidecar), "sidecar warm* check*"},
		"ahead of the user's":           {ownInit, first(sidecar), "sidecar warm* check* own*"},
		"an init ahead of the user's":   {ownInit, first(corev1.Container{Name: "secrets"}), "secrets warm* check* own*"},
		"an init that reroutes traffic": {none, first(corev1.Container{Name: "iptables"}), "warm* check* iptables"},
		"a container":                   {none, beside("proxy"), "warm* check* proxy"},
		"one with a default's name":     {none, beside("warm"), "check* warm"},
		"one that the user configures":  {stub, first(sidecar), "sidecar warm* check* istio-proxy"},
	} {
		for _, kind := range build.Kinds() {
			w := create(t, build.New(kind).Limit("nvidia.com/gpu", "1").Template(test.template), defaultsOf(bucketPolicy))
			pod := w.Pod(w.Roles[0].First())
			test.inject(&pod.Spec)
			equal(t, kind+": "+name, test.want, outline(admit(t, pod)))
			equal(t, kind+": "+name+", again", test.want, outline(admit(t, pod)))
			equal(t, kind+": "+name+": the user's container", "east", variable(pod.Spec.Containers[0], "SITE"))
		}
	}

	pod := podsOf(t, create(t, build.New("Job"), defaultsOf(bucketPolicy)))[0]
	first(sidecar)(&pod.Spec)
	equal(t, "an injector that runs after Muster", "sidecar warm* check*", outline(admit(t, pod)))
}
