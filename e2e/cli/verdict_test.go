package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload/kinds"
)

func TestTheWebhookAgreesWithCheck(t *testing.T) {
	t.Parallel()
	testVerdicts(t, isStandard)
}

// testVerdicts sends each workload through a server dry run, in the namespace that its file names.
func testVerdicts(t *testing.T, chosen func(*unstructured.Unstructured) bool) {
	files, err := tools.Examples(t.Context())
	must(t, err)
	samples, err := tools.RaySamples(t.Context())
	must(t, err)
	files = slices.Concat(files, samples, glob(t, examples+"/*.yaml", examples+"/broken/*.yaml", examples+"/runtimes/*.yaml", cases+"/*.yaml"))
	slices.Sort(files) // As check reports them.
	var objects []*unstructured.Unstructured
	for _, file := range files {
		for _, object := range cluster.Parse(t, read(t, file)) {
			if kinds.Builtin().Get(object.GroupVersionKind()) != nil {
				objects = append(objects, object)
			}
		}
	}
	args := slices.Concat([]string{gangBackend, "-n", c.Namespace(t)}, files)
	offline, _ := check(t, "", args...)
	enableNamespaces(t, offline)
	online, _ := check(t, "", append(args, "--cluster")...)
	if len(offline.Results) != len(objects) || len(online.Results) != len(objects) {
		t.Fatalf("got %d and %d results for %d workloads", len(offline.Results), len(online.Results), len(objects))
	}

	sent, refused := 0, 0
	for i, object := range objects {
		if !chosen(object) {
			continue
		}
		answer := c.Create(t, offline.Results[i].Namespace, string(jsondoc.Marshal(object)), cluster.DryRun)
		compareVerdicts(t, answer, offline.Results[i], online.Results[i])
		if sent++; answer.Err != nil {
			refused++
		}
	}
	t.Logf("compared %d workloads, of which the cluster refused %d", sent, refused)
}

func enableNamespaces(t *testing.T, r report.Report) {
	t.Helper()
	names := sets.New[string]()
	for _, result := range r.Results {
		names.Insert(result.Namespace)
	}
	for name := range names {
		must(t, client.IgnoreAlreadyExists(c.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})))
		c.Enable(t, name)
	}
}

// particular matches upstream's refusal of a feature that is off here, and a schema's refusal of a bare
// fraction such as "cpu: 0.5", which a mutating webhook such as Kueue's would have rewritten first.
var particular = regexp.MustCompile(`feature gate is disabled|must be of type integer,string: "number"`)

func compareVerdicts(t *testing.T, answer cluster.Answer, offline, online report.Result) {
	t.Helper()
	if answer.Err != nil && particular.MatchString(answer.Err.Error()) && !offline.Refused() {
		t.Logf("%s is refused for a reason that does not hold on every cluster", offline.File)
		return
	}
	if offline.Refused() != (answer.Err != nil) {
		t.Errorf("%s: check finds %+v, but the cluster answers %v", offline.File, offline.Findings, answer.Err)
	}
	if answer.Err != nil {
		// The API server and upstream's webhooks may refuse first, in words of their own.
		byMuster := strings.Contains(answer.Err.Error(), `muster.dev" denied`)
		if want := rules(offline, report.Error); byMuster && !rulesIn(answer.Err.Error()).Equal(want) {
			t.Errorf("%s: check finds %v, but the webhook says %v", offline.File, sets.List(want), answer.Err)
		}
		return
	}
	// The API server drops unknown fields before a webhook sees them, and the server reads no Secret or ConfigMap.
	want := rules(online, report.Warning).Delete("unknown-field", "missing-secret", "missing-config-map")
	// Only the workload is sent, and check also sees what its file brings along.
	brought := sets.New("missing-service-account", "missing-claim").Difference(want)
	if got := rulesIn(strings.Join(answer.Warnings, "\n")); !got.Difference(brought).Equal(want) {
		t.Errorf("%s: check --cluster warns of %v, but the webhook says %q", online.File, sets.List(want), answer.Warnings)
	}
	if missing := rules(offline, report.Warning).Difference(rules(online, report.Warning)); missing.Len() > 0 {
		t.Errorf("%s: only offline is there a warning of %v", offline.File, sets.List(missing))
	}
}

var ruleID = regexp.MustCompile(` \[([a-z-]+)\]`)

func rulesIn(message string) sets.Set[string] {
	ids := sets.New[string]()
	for _, match := range ruleID.FindAllStringSubmatch(message, -1) {
		ids.Insert(match[1])
	}
	return ids
}
