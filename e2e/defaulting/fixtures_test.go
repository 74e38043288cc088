package defaulting_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api/v1alpha1"
)

var fixtures = flag.String("fixtures", "", "write what the tests store into this folder, for internal/testing/compat")

// keepFixture writes a stored object to the folder of fixtures, if one was asked for.
func keepFixture(t *testing.T, name string, object client.Object) {
	t.Helper()
	if *fixtures == "" {
		return
	}
	must(t, c.Client.Get(t.Context(), client.ObjectKeyFromObject(object), object))
	object.SetManagedFields(nil)
	switch typed := object.(type) {
	case *corev1.Pod:
		typed.APIVersion, typed.Kind, typed.Status = "v1", "Pod", corev1.PodStatus{}
	case *v1alpha1.WorkloadPolicy:
		typed.APIVersion, typed.Kind = v1alpha1.GroupVersion.String(), "WorkloadPolicy"
	}
	data, err := yaml.Marshal(object)
	must(t, err)
	must(t, os.MkdirAll(*fixtures, 0o755))
	must(t, os.WriteFile(filepath.Join(*fixtures, strings.ToLower(name)+".yaml"), data, 0o644))
}
