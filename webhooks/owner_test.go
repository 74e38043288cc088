package webhooks

import (
	"context"
	"errors"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
)

func discovered(group, resource, kind string) *restmapper.APIGroupResources {
	version := metav1.GroupVersionForDiscovery{GroupVersion: group + "/v1", Version: "v1"}
	return &restmapper.APIGroupResources{
		Group:              metav1.APIGroup{Name: group, Versions: []metav1.GroupVersionForDiscovery{version}, PreferredVersion: version},
		VersionedResources: map[string][]metav1.APIResource{"v1": {{Name: resource, Kind: kind, Namespaced: true}}},
	}
}

func TestAnOwnerIsLookedUpInItsOwnGroup(t *testing.T) {
	mapper := restmapper.NewDiscoveryRESTMapper([]*restmapper.APIGroupResources{
		discovered("batch.volcano.sh", "jobs", "Job"), discovered("batch", "jobs", "Job"),
		discovered("flows.example.com", "runs", "Run"), discovered("flows", "runs", "Run"),
	})
	finder := ownerFinder{kinds: admission.Builtin().Kinds, client: fake.NewClientBuilder().WithRESTMapper(mapper).Build()}
	for resource, want := range map[string][]string{
		"jobs.batch":           {"batch/v1"},
		"runs.flows":           {"flows/v1"},
		"mpijobs.kubeflow.org": {"kubeflow.org/v2beta1", "kubeflow.org/v1"},
		"runs.flows.example":   nil,
	} {
		kinds, err := finder.kindsOf(schema.ParseGroupResource(resource))
		var got []string
		for _, kind := range kinds {
			got = append(got, kind.GroupVersion().String())
		}
		if diff := cmp.Diff(want, got); diff != "" || meta.IsNoMatchError(err) != (want == nil) {
			t.Errorf("%s: %v (-want +got):\n%s", resource, err, diff)
		}
	}
}

// ownerServer lets anyone read any owner, after some reads have failed.
type ownerServer struct {
	client.Client
	failures int
}

func (*ownerServer) RESTMapper() meta.RESTMapper { return nil }

func (*ownerServer) Create(_ context.Context, review client.Object, _ ...client.CreateOption) error {
	review.(*authorizationv1.SubjectAccessReview).Status.Allowed = true
	return nil
}

func (s *ownerServer) Get(_ context.Context, key client.ObjectKey, owner client.Object, _ ...client.GetOption) error {
	if s.failures--; s.failures >= 0 {
		return errors.New("the API server is busy")
	}
	owner.SetName(key.Name)
	owner.SetUID("1")
	return nil
}

func TestNoWorkloadIsStoredWithoutTheOwnerItAskedFor(t *testing.T) {
	job := build.New("Job").Annotate(api.AnnotationOwner, "jobs.batch/prepare")
	for failures, want := range []string{"", "try again", "busy"} {
		server, catalog := &ownerServer{failures: failures}, admission.Builtin()
		routes := routes(&handler{catalog: catalog, policies: fixedPolicies{}, served: allServed, owners: ownerFinder{kinds: catalog.Kinds, allowed: DefaultOwnerKinds(catalog.Kinds), client: server, reader: server}})
		defaulted := applied(t, job.JSON(), post(t, routes["/mutate/workloads"], creating(job)).Patch)
		got := post(t, routes["/validate/workloads"], reviewOf(kindOfBuilder(job), defaulted, nil))
		if got.Allowed != (want == "") || !got.Allowed && !strings.Contains(got.Result.Message, want) {
			t.Errorf("after %d failed reads: got %+v, want %q", failures, got, want)
		}
	}
}

func applied(t *testing.T, object, operations []byte) []byte {
	t.Helper()
	patch, err := jsonpatch.DecodePatch(operations)
	if err == nil {
		object, err = patch.Apply(object)
	}
	if err != nil {
		t.Fatal(err)
	}
	return object
}
