package operations

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var update = flag.Bool("update", false, "rewrite testdata/rights.txt")

// rightsOf lists what a user may do in a namespace, one resource a line.
func rightsOf(t *testing.T, user, namespace string) sets.Set[string] {
	t.Helper()
	review := &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace}}
	check(t, c.ClientAs(t, user).Create(t.Context(), review))
	lines := sets.New[string]()
	for _, rule := range review.Status.ResourceRules {
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				subject := append([]string{schema.GroupResource{Group: group, Resource: resource}.String()}, rule.ResourceNames...)
				lines.Insert(fmt.Sprintf("%s: %s\n", strings.Join(subject, " "), strings.Join(rule.Verbs, " ")))
			}
		}
	}
	return lines
}

// wantRights checks requests of the form "VERB RESOURCE.GROUP/NAME" against Muster's account.
func wantRights(t *testing.T, namespace string, want map[string]bool) {
	t.Helper()
	for request, allowed := range want {
		verb, object, _ := strings.Cut(request, " ")
		qualified, name, _ := strings.Cut(object, "/")
		resource := schema.ParseGroupResource(qualified)
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: account, ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: namespace, Verb: verb, Group: resource.Group, Resource: resource.Resource, Name: name,
		}}}
		check(t, c.Client.Create(t.Context(), review))
		if review.Status.Allowed != allowed {
			t.Errorf("%s in %q: allowed = %v", request, namespace, review.Status.Allowed)
		}
	}
}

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

func TestRights(t *testing.T) {
	install(t)
	const golden = "testdata/rights.txt"
	everywhere, atHome := rightsOf(t, account, "default"), rightsOf(t, account, home)
	anyones := rightsOf(t, "system:serviceaccount:"+home+":default", home)
	got := "# In every namespace, or on the cluster\n" + strings.Join(sets.List(everywhere.Difference(anyones)), "") +
		"\n# In its own namespace\n" + strings.Join(sets.List(atHome.Difference(everywhere)), "")
	if *update {
		check(t, os.WriteFile(golden, []byte(got), 0o600))
	}
	if diff := cmp.Diff(string(must(os.ReadFile(golden))), got); diff != "" {
		t.Errorf("Muster's rights changed; if that is meant, run with -update (-want +got):\n%s", diff)
	}
}

func TestCannotDeleteAPodOrTouchAnotherSecret(t *testing.T) {
	install(t)
	asMuster := c.ClientAs(t, account)
	pod, secret := podOf(newJob(c.PlainNamespace(t))), secretNamed("someone-elses")
	check(t, c.Client.Create(t.Context(), pod))
	check(t, c.Client.Create(t.Context(), secret))
	check(t, asMuster.Get(t.Context(), client.ObjectKeyFromObject(secretNamed("muster-ca")), secretNamed("")))

	for request, err := range map[string]error{
		"delete a pod":          asMuster.Delete(t.Context(), pod),
		"read another Secret":   asMuster.Get(t.Context(), client.ObjectKeyFromObject(secret), secret),
		"create another Secret": asMuster.Create(t.Context(), secretNamed("new")),
	} {
		if !apierrors.IsForbidden(err) {
			t.Errorf("%s: got %v, want Forbidden", request, err)
		}
	}
	wantRights(t, home, map[string]bool{"list secrets": false, "watch secrets": false, "deletecollection pods": false, "create pods": false})
}

func TestOnlyMustersOwnPodsAreCached(t *testing.T) {
	install(t)
	namespace := servedNamespace(t)
	check(t, admit(t.Context(), newJob(namespace)))
	awaitGangs(t, namespace)

	reads := slices.DeleteFunc(requests(), func(e auditv1.Event) bool {
		return e.ObjectRef.Resource != "pods" || (e.Verb != "list" && e.Verb != "watch")
	})
	if len(reads) == 0 {
		t.Fatal("the audit log shows no list or watch of pods")
	}
	for _, read := range reads {
		query := must(url.Parse(read.RequestURI)).Query()
		// To learn of free room, Muster asks for the current version and follows changes from there. That fills no cache.
		fromNow := query.Get("limit") == "1" && !query.Has("continue") ||
			read.Verb == "watch" && query.Get("resourceVersion") != "" && !query.Has("sendInitialEvents")
		// A diagnosis lists the pods of one workload, and keeps none.
		forDiagnosis := read.Verb == "list" && read.ObjectRef.Namespace != "" && query.Get("labelSelector") != ""
		if !fromNow && !strings.Contains(query.Get("labelSelector"), "muster.dev/managed") && !forDiagnosis {
			t.Errorf("Muster lists other people's pods: %s", read.RequestURI)
		}
	}
}

func TestBurstMakesNoAPICalls(t *testing.T) {
	const size = 200
	install(t)
	job := suspendedJob(servedNamespace(t))
	check(t, admit(t.Context(), job))
	before := len(requests())

	var burst errgroup.Group
	burst.SetLimit(16)
	for range size {
		burst.Go(func() error { return c.Client.Create(t.Context(), podOf(job), client.DryRunAll) })
		burst.Go(func() error { return admit(t.Context(), newJob(job.Namespace), client.DryRunAll) })
	}
	check(t, burst.Wait())

	// The lease, the certificate and the reconciler go on in the background; an admission would be seen in its namespace.
	calls := slices.DeleteFunc(requests()[before:], func(e auditv1.Event) bool {
		return e.ObjectRef.Namespace != "" && e.ObjectRef.Namespace != job.Namespace
	})
	if len(calls) > size/4 {
		t.Errorf("%d pods and %d Jobs caused %d calls, the last for %s", size, size, len(calls), calls[len(calls)-1].RequestURI)
	}
}

func TestListedNamespacesNarrowRightsAndAdmission(t *testing.T) {
	listed, unlisted := c.Namespace(t), c.Namespace(t)
	install(t, "--set=namespaces={"+listed+"},extraOwnerKinds={configmaps}")
	node.awaitExits(t)
	before := len(requests())

	awaitAdmission(t, listed)
	awaitBypass(t, unlisted)
	c.Apply(t, listed, "{apiVersion: v1, kind: ConfigMap, metadata: {name: experiment}}").Must(t)
	job := newJob(listed)
	job.Annotations["muster.dev/owner"] = "configmaps/experiment"
	check(t, admit(t.Context(), job))
	awaitGangs(t, listed)

	wantRights(t, unlisted, map[string]bool{"list pods": false, "get jobs.batch": false, "create services": false, "get configmaps": false})
	for _, request := range requests()[before:] {
		if request.ResponseStatus.Code == http.StatusForbidden {
			t.Errorf("Muster went beyond its rights: %s %s", request.Verb, request.RequestURI)
		}
	}
}
