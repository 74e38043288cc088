package kubelet_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/third_party/forked/golang/expansion"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/launcher/kubelet"
	"github.com/muster-dev/muster/internal/launcher/word"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line is parsed later, and wins.
	os.Exit(m.Run())
}

func fromField(name, path string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}}
}

func fromResource(name, amount, divisor string) corev1.EnvVar {
	selector := &corev1.ResourceFieldSelector{Resource: amount, Divisor: resource.MustParse(divisor)}
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{ResourceFieldRef: selector}}
}

func TestArguments(t *testing.T) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: "train-3-", Namespace: "research", Labels: map[string]string{"index": "3"}}}
	container := corev1.Container{
		EnvFrom: []corev1.EnvFromSource{{Prefix: "RUN_"}},
		Env: []corev1.EnvVar{
			{Name: "A", Value: "1"},
			{Name: "EARLY", Value: "$(A) $(LATE)"},
			{Name: "LATE", Value: "2"},
			{Name: "A", Value: "$(A)3"},
			{Name: "EMPTY"},
			{Name: "LARGE", Value: strings.Repeat("x", kubelet.MaxExpansion+1)},
			{Name: "SECRET", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{}}},
			fromField("NAME", "metadata.name"),
			fromField("NAMESPACE", "metadata.namespace"),
			fromField("INDEX", "metadata.labels['index']"),
			fromField("OTHER", "metadata.annotations['other']"),
			fromField("IP", "status.podIP"),
			fromResource("CPUS", "limits.cpu", "0"),
			fromResource("MILLI", "requests.cpu", "1m"),
			fromResource("MEMORY", "limits.memory", "1Mi"),
		},
		Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{"cpu": resource.MustParse("1500m")}},
	}
	for arg, want := range map[string]string{
		"$(A) $(EARLY) [$(EMPTY)]":           "13 1 $(LATE) []",
		"$$(A) $$ $A ${A} $((A)) $(A":        "$(A) $ $A ${A} $((A)) $(A",
		"$(NONE) $(HOSTNAME) $(MASTER_PORT)": "$(NONE) $(HOSTNAME) $(MASTER_PORT)",
		"$(RUN_ID) $(SECRET) $(LARGE)":       "? ? ?",
		"$(DB_SERVICE_HOST)":                 "?",
		"$(NAME).$(NAMESPACE) $(INDEX)":      "train-3-?.research 3",
		"$(OTHER) $(IP)":                     "? ?",
		"$(CPUS) $(MILLI) $(MEMORY)":         "2 1500 ?",
	} {
		container.Args = []string{arg}
		if got := strings.ReplaceAll(kubelet.Start(pod, &container).Args[0].Text, word.Gap, "?"); got != want {
			t.Errorf("%s: got %q, want %q", arg, got, want)
		}
	}
}

func TestHostname(t *testing.T) {
	for want, spec := range map[string]corev1.PodSpec{"pod": {}, "train-0": {Hostname: "train-0"}, word.Gap: {HostNetwork: true}} {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "pod"}, Spec: spec}
		if got, _ := kubelet.Start(pod, &corev1.Container{}).Lookup("HOSTNAME"); got.Text != want {
			t.Errorf("got %q, want %q", got.Text, want)
		}
	}
}

func TestExpandsAsUpstreamDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		arg := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"$", "$(", "(", ")", "A", "$(A)", "é"})).Draw(t, "arg"), "")
		container := &corev1.Container{Args: []string{arg}, Env: []corev1.EnvVar{{Name: "A", Value: "1"}}}
		want := expansion.Expand(arg, expansion.MappingFuncFor(map[string]string{"A": "1"}))
		if got := kubelet.Start(&corev1.Pod{}, container).Args[0].Text; got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestTheLastEntryReadSoFarCountsAmongFewAndMany(t *testing.T) {
	for _, others := range []int{0, 100} {
		env := append(make([]corev1.EnvVar, others), []corev1.EnvVar{{Name: "A", Value: "1"}, {Name: "B", Value: "$(A)$(C)"}, {Name: "A", Value: "2"}, {Name: "C", Value: "3"}}...)
		if got := kubelet.Start(&corev1.Pod{}, &corev1.Container{Args: []string{"$(A) $(B)"}, Env: env}).Args[0].Text; got != "2 1$(C)" {
			t.Errorf("after %d others: got %q", others, got)
		}
	}
}
