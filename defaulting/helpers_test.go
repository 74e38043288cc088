package defaulting_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds"
)

func TestMain(m *testing.M) { os.Exit(build.RunSeeded(m)) }

// failer is what both testing and rapid offer.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func defaultsOf(spec string) *v1alpha1.Defaults {
	return &build.Policy("p", spec).Spec.Defaults
}

// patched applies a patch as the API server would.
func patched(t failer, object []byte, operations []jsondoc.Operation) []byte {
	t.Helper()
	if len(operations) == 0 {
		return object
	}
	patch, err := jsonpatch.DecodePatch(jsondoc.MarshalPatch(operations))
	if err == nil {
		object, err = patch.Apply(object)
	}
	if err != nil {
		t.Fatalf("apply %s: %v", jsondoc.Marshal(operations), err)
	}
	return object
}

func decode(t failer, kind *workload.Kind, object []byte) *workload.Workload {
	t.Helper()
	w, err := kind.Decode(object)
	if err != nil {
		t.Fatalf("%v in %s", err, object)
	}
	return w
}

// stored returns a workload with a result's patch applied.
func stored(t failer, w *workload.Workload, result defaulting.Result) *workload.Workload {
	t.Helper()
	object := patched(t, w.JSON(), result.Patch())
	if !jsondoc.Equal(object, result.Object()) {
		t.Fatalf("the patch gives\n%s\nbut Object is\n%s", object, result.Object())
	}
	return decode(t, w.Kind, object)
}

func create(t failer, b build.Builder, defaults *v1alpha1.Defaults) *workload.Workload {
	t.Helper()
	w := b.Workload()
	return stored(t, w, defaulting.Create(defaulting.Request{Workload: w, Served: true}, defaults))
}

func update(t failer, old, sent *workload.Workload) *workload.Workload {
	t.Helper()
	return stored(t, sent, defaulting.Update(defaulting.Request{Workload: sent, Served: true}, old))
}

// edited returns a stored workload with one field changed, as kubectl edit would send it.
func edited(t failer, w *workload.Workload, path, value string) *workload.Workload {
	t.Helper()
	document := jsondoc.New(w.JSON())
	if !document.Set(strings.Split(path, "|"), []byte(value)) {
		t.Fatalf("no such place: %s", path)
	}
	return decode(t, w.Kind, document.Bytes())
}

// admit sends a pod through pod admission, and checks that the patch does what was done in place.
func admit(t failer, pod *corev1.Pod) *corev1.Pod {
	t.Helper()
	pod.Namespace = cmp.Or(pod.Namespace, "research")
	before := jsondoc.Marshal(pod)
	result, err := defaulting.Pod(pod, kinds.Builtin())
	if err != nil {
		t.Fatalf("admit pod: %v", err)
	}
	if got := patched(t, before, result.Patch); !jsondoc.Equal(got, jsondoc.Marshal(pod)) {
		t.Fatalf("the patch gives\n%s\nbut the pod is\n%s", got, jsondoc.Marshal(pod))
	}
	return pod
}

func podsOf(t failer, w *workload.Workload) (pods []*corev1.Pod) {
	t.Helper()
	for at := range w.Positions() {
		pod := w.Pod(at)
		if at.Role.Group.OwnTPUVariables {
			w.Kind.Configure(w, at, pod)
		}
		pods = append(pods, admit(t, pod))
	}
	return pods
}

// field returns the JSON at a gjson path, or "" if there is none.
func field(w *workload.Workload, path string) string {
	return gjson.GetBytes(w.JSON(), path).Raw
}

func variable(c corev1.Container, name string) string {
	for _, env := range c.Env {
		if env.Name == name {
			return env.Value
		}
	}
	return ""
}

// variables returns one variable of each pod's first container.
func variables(pods []*corev1.Pod, name string) (values []string) {
	for _, pod := range pods {
		values = append(values, variable(pod.Spec.Containers[0], name))
	}
	return values
}
