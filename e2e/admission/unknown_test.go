package admission

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
)

// The API server prunes fields that a CRD lacks, so this test gives the CRDs a field that Muster's
// Go types have never heard of, as a later release would. A changed CRD ends the controllers'
// watches, so the test does not run beside others.
func TestUnknownFieldsSurvive(t *testing.T) {
	const future = "futureField: kept"
	for _, test := range []struct {
		kind         kind
		crd, podSpec string
	}{
		{jobSet, "jobsets.jobset.x-k8s.io", "replicatedJobs/items/properties/template/properties/spec/properties/template/properties/spec"},
		{mpiJob, "mpijobs.kubeflow.org", "mpiReplicaSpecs/additionalProperties/properties/template/properties/spec"},
	} {
		t.Run(test.kind.name, func(t *testing.T) {
			const spec = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"
			addToSchema(t, test.crd, spec, spec+"/properties/"+test.podSpec, spec+"/properties/"+test.podSpec+"/properties/containers/items")
			manifest := besideEach(test.kind.good(t), future, "containers:", "image:", "replicatedJobs:", "mpiReplicaSpecs:")
			want := strings.Count(manifest, future)

			control := c.PlainNamespace(t)
			cluster.WaitFor(t, "the API server knows the field", func(context.Context) error {
				answer := c.Create(t, control, manifest, cluster.DryRun)
				if len(answer.Warnings) > 0 {
					return errors.New(answer.Warnings[0])
				}
				return answer.Err
			})

			ns := c.Namespace(t)
			for _, command := range []string{"create", "replace"} {
				stored := send(t, ns, command, manifest)
				if got := strings.Count(stored, future); got != want || !strings.Contains(stored, api.AnnotationPlan) {
					t.Errorf("after %s, %d of %d unknown fields are left in\n%s", command, got, want, stored)
				}
			}
		})
	}
}

func addToSchema(t *testing.T, crd string, parents ...string) {
	t.Helper()
	var operations []string
	for _, parent := range parents {
		operations = append(operations, fmt.Sprintf(`{"op":"add","path":"%s/properties/futureField","value":{"type":"string"}}`, parent))
	}
	object := &apiextensionsv1.CustomResourceDefinition{}
	object.Name = crd
	must(t, c.Client.Patch(t.Context(), object, client.RawPatch(types.JSONPatchType, []byte("["+strings.Join(operations, ",")+"]"))))
}

// besideEach adds a field to every YAML mapping that has one of the keys.
func besideEach(manifest, field string, keys ...string) string {
	return regexp.MustCompile(`(?m)^([ -]*)(`+strings.Join(keys, "|")+`)`).ReplaceAllStringFunc(manifest, func(match string) string {
		key := strings.TrimLeft(match, " -")
		lead := strings.TrimSuffix(match, key)
		return lead + field + "\n" + strings.Repeat(" ", len(lead)) + key
	})
}
