package defaulting_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestWhoOwnsAFieldThatMusterChanged(t *testing.T) {
	const (
		selector    = `"f:spec":{"f:template":{"f:spec":{"f:nodeSelector":{}}}}`
		retries     = `"f:spec":{"f:backoffLimit":{}}`
		labels      = `"f:metadata":{"f:labels":{"f:team":{}}}`
		lastApplied = `"f:metadata":{"f:annotations":{"f:kubectl.kubernetes.io/last-applied-configuration":{}}}`
		edit        = `{"zone":"other","pool":"shared"}`
	)
	entry := func(name, operation string, fields ...string) string {
		return fmt.Sprintf(`{"manager":%q,"operation":%q,"fieldsV1":{%s}}`, name, operation, strings.Join(fields, ","))
	}
	list := func(entries ...string) string { return "[" + strings.Join(entries, ",") + "]" }
	applier := entry("kubectl", "Apply", labels)
	for _, test := range []struct {
		name string
		// stored is empty on create. nodeSelector is empty where the request has the file's.
		stored, nodeSelector, sent, want string
	}{
		{name: "not the creator", sent: list(entry("create", "Update", labels, selector)), want: list(entry("create", "Update", labels))},
		{name: "nor a server default", sent: list(entry("create", "Update", labels, retries)), want: list(entry("create", "Update", labels))},
		{name: "an applier does", sent: list(entry("kubectl", "Apply", selector)), want: list(entry("kubectl", "Apply", selector))},
		{name: "not whoever sends the file again", stored: list(applier), sent: list(applier, entry("replace", "Update", selector)), want: list(applier)},
		{
			name: "the applier gets it back", stored: list(entry("kubectl", "Apply", labels, selector)),
			sent: list(applier, entry("replace", "Update", selector)), want: list(entry("kubectl", "Apply", labels, selector)),
		},
		{
			name: "unless it has changed", stored: list(entry("kubectl", "Apply", labels, selector)), nodeSelector: `{"zone":"other"}`,
			sent: list(applier, entry("replace", "Update", selector)), want: list(applier),
		},
		{
			name: "not a client-side apply that merges an edit", stored: list(applier), nodeSelector: edit,
			sent: list(applier, entry("apply", "Update", lastApplied, selector)), want: list(applier, entry("apply", "Update", lastApplied)),
		},
		{
			name: "a queue that edits it does", stored: list(applier), nodeSelector: edit,
			sent: list(applier, entry("kueue", "Update", selector)), want: list(applier, entry("kueue", "Update", selector)),
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			defaults := defaultsOf("{pod: {nodeSelector: {pool: shared}}, job: {backoffLimit: 0}}")
			b := build.New("Job").Select("zone", "mine").Set("spec.backoffLimit", "6").Set("spec.suspend", "true")
			sent := b.Set("metadata.managedFields", test.sent)
			if test.nodeSelector != "" {
				sent = sent.Set(jobPod+"nodeSelector", test.nodeSelector)
			}
			got := create(t, sent, defaults)
			if test.stored != "" {
				old, request := create(t, b.Set("metadata.managedFields", test.stored), defaults), sent.Workload()
				if test.nodeSelector == edit {
					request = edited(t, edited(t, old, "spec|template|spec|nodeSelector", edit), "metadata|managedFields", test.sent)
				}
				got = update(t, old, request)
			}
			if managers := field(got, "metadata.managedFields"); !jsondoc.Equal([]byte(managers), []byte(test.want)) {
				t.Errorf("got %s, want %s", managers, test.want)
			}
		})
	}
}
