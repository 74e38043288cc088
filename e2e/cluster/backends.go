package cluster

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// backendEnv is set by "make test-backends", and by "make up BACKEND=NAME".
const backendEnv = "MUSTER_TEST_BACKEND"

// Backend is a gang scheduler: what a cluster needs to run it, and what tests must know of it. The facts
// are upstream's, and owe nothing to Muster's code.
type Backend struct {
	// Name is the value of --gang-backend.
	Name          string
	SchedulerName string
	PodGroup      schema.GroupVersionKind
	// GroupOf returns the PodGroup that the scheduler takes a pod to be in.
	GroupOf func(*corev1.Pod) string
	// CountsSucceeded says that a pod which has succeeded still counts toward the minimum.
	CountsSucceeded bool
	// Component is what runs beside the components [Controllers] and [Scheduler], if anything does.
	Component *Component

	minimumPath []string
	// flags go by the name of a program.
	flags map[string][]string
}

// The back ends. Volcano and KAI take minutes to build, so only the full tests use them.
var (
	Coscheduling = &Backend{
		Name: "scheduler-plugins", SchedulerName: GangScheduler,
		PodGroup:    schema.GroupVersionKind{Group: "scheduling.x-k8s.io", Version: "v1alpha1", Kind: "PodGroup"},
		GroupOf:     func(pod *corev1.Pod) string { return pod.Labels["scheduling.x-k8s.io/pod-group"] },
		minimumPath: []string{"spec", "minMember"},
	}
	Volcano = &Backend{
		Name: "volcano", SchedulerName: "volcano", Component: &volcano, CountsSucceeded: true,
		PodGroup:    schema.GroupVersionKind{Group: "scheduling.volcano.sh", Version: "v1beta1", Kind: "PodGroup"},
		GroupOf:     func(pod *corev1.Pod) string { return pod.Annotations["scheduling.k8s.io/group-name"] },
		minimumPath: []string{"spec", "minMember"},
	}
	KAI = &Backend{
		Name: "kai", SchedulerName: "kai-scheduler", Component: &kai,
		PodGroup:    schema.GroupVersionKind{Group: "scheduling.run.ai", Version: "v2alpha2", Kind: "PodGroup"},
		GroupOf:     func(pod *corev1.Pod) string { return pod.Annotations["pod-group-name"] },
		minimumPath: []string{"spec", "minMember"},
		// KAI places no pod while a ConfigMap that it mounts is missing, and each pod mounts the authority's.
		flags: map[string][]string{"kube-controller-manager": {"--controllers=root-ca-cert-publisher"}},
	}
	// Native is kube-scheduler with Kubernetes' own PodGroup, and without coscheduling.
	Native = &Backend{
		Name: "native", SchedulerName: corev1.DefaultSchedulerName,
		PodGroup:    schema.GroupVersionKind{Group: "scheduling.k8s.io", Version: "v1alpha2", Kind: "PodGroup"},
		GroupOf:     nativeGroupOf,
		minimumPath: []string{"spec", "schedulingPolicy", "gang", "minCount"},
		flags: map[string][]string{
			"kube-apiserver":          {"--feature-gates=GenericWorkload=true", "--runtime-config=scheduling.k8s.io/v1alpha2=true"},
			"kube-controller-manager": {"--feature-gates=GenericWorkload=true", "--controllers=podgroup-protection-controller"},
			"scheduler":               {"--feature-gates=GenericWorkload=true,GangScheduling=true"},
		},
	}
)

func nativeGroupOf(pod *corev1.Pod) string {
	if group := pod.Spec.SchedulingGroup; group != nil && group.PodGroupName != nil {
		return *group.PodGroupName
	}
	return ""
}

// Backends lists the back ends, the default first.
func Backends() []*Backend { return []*Backend{Coscheduling, Volcano, KAI, Native} }

// ChosenBackend returns the back end that the environment names, or coscheduling. It ends the process on
// an unknown name, since it is called before there is a test to fail.
func ChosenBackend() *Backend {
	name := os.Getenv(backendEnv)
	var known []string
	for _, backend := range Backends() {
		if name == "" || name == backend.Name {
			return backend
		}
		known = append(known, backend.Name)
	}
	fmt.Fprintf(os.Stderr, "error: %s: no back end is called %q; there are %q\n", backendEnv, name, known)
	os.Exit(2)
	return nil
}

// Is says whether the back end is one of these.
func (b *Backend) Is(others ...*Backend) bool { return slices.Contains(others, b) }

// Only skips a test that is meant for other back ends.
func (b *Backend) Only(t testing.TB, meant ...*Backend) {
	t.Helper()
	if !b.Is(meant...) {
		t.Skip("not meant for the back end", b.Name)
	}
}

// OneBackendIsEnough skips a test in which the scheduler plays no part, on all back ends but the default.
func OneBackendIsEnough(t testing.TB) {
	t.Helper()
	ChosenBackend().Only(t, Coscheduling)
}

// OneBackendIsEnoughFor does the same for a kind that a scheduler cannot tell from PyTorchJob, since the
// training operator makes the pods of both. Each still has its example placed on every back end.
func OneBackendIsEnoughFor(t testing.TB, kind string) {
	t.Helper()
	if likePyTorchJob.MatchString(kind) {
		OneBackendIsEnough(t)
	}
}

var likePyTorchJob = regexp.MustCompile(`^(TFJob|XGBoostJob|PaddleJob|JAXJob|MPIJob.?[vV]1)$`)

// Join puts a pod into a PodGroup, as a user would.
func (b *Backend) Join(pod *corev1.Pod, podGroup string) {
	pod.Spec.SchedulerName = b.SchedulerName
	switch b {
	case Coscheduling:
		pod.Labels = labels.Merge(pod.Labels, labels.Set{"scheduling.x-k8s.io/pod-group": podGroup})
	case Volcano:
		pod.Annotations = labels.Merge(pod.Annotations, labels.Set{"scheduling.k8s.io/group-name": podGroup})
	case KAI:
		pod.Annotations = labels.Merge(pod.Annotations, labels.Set{"pod-group-name": podGroup, "kai.scheduler/skip-podgrouper": "true"})
	case Native:
		pod.Spec.SchedulingGroup = &corev1.PodSchedulingGroup{PodGroupName: &podGroup}
	}
}

// Minimum returns the pods without which one of the back end's PodGroups does not start.
func (b *Backend) Minimum(podGroup *unstructured.Unstructured) int64 {
	minimum, _, _ := unstructured.NestedInt64(podGroup.Object, b.minimumPath...)
	return minimum
}

// NewPodGroup returns a PodGroup as a user would write one, in the scheduler's default queue.
func (b *Backend) NewPodGroup(namespace, name string, minimum int64) *unstructured.Unstructured {
	podGroup := &unstructured.Unstructured{}
	podGroup.SetGroupVersionKind(b.PodGroup)
	podGroup.SetNamespace(namespace)
	podGroup.SetName(name)
	// Neither call can fail, since nothing is in the path's way.
	_ = unstructured.SetNestedField(podGroup.Object, minimum, b.minimumPath...)
	if b == KAI {
		_ = unstructured.SetNestedField(podGroup.Object, kaiDefaultQueue, "spec", "queue")
	}
	return podGroup
}

// with returns the options along with all that the back end needs.
func (b *Backend) with(options Options) Options {
	if b.Component != nil {
		options.Components = append(slices.Clone(options.Components), *b.Component)
	}
	options.APIServerFlags = slices.Concat(b.flags["kube-apiserver"], options.APIServerFlags)
	options.MusterFlags = slices.Concat([]string{"--gang-backend=" + b.Name}, options.MusterFlags)
	return options
}

// flagsOf returns the flags that the cluster's back end adds to a component's.
func (c *Cluster) flagsOf(component Component) []string {
	if c.Backend == nil {
		return nil
	}
	return c.Backend.flags[component.name]
}
