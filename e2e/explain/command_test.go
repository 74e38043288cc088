package explain

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/explain"
	"github.com/muster-dev/muster/internal/diagnosis"
)

func TestBadInputGetsOneLineAndExitCode2(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Create(t, ns, job(shape{spec: "suspend: true"})).Must(t)
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(hangsUp.Close)
	for args, want := range map[string]string{
		"job/trian":                         `no Job "trian" in the namespace "` + ns + `"; did you mean train?`,
		"jobsett/train":                     `unknown kind "jobsett"; did you mean jobset?`,
		"deploy/train":                      "cannot explain the kind Deployment",
		"train":                             "write KIND/NAME",
		"job/train --as nobody":             `User "nobody" cannot get resource "jobs"`,
		"job/train --token wrong":           "does not accept your credentials",
		"job/train --server " + hangsUp.URL: "cannot reach the cluster at " + hangsUp.URL,
	} {
		result := c.CLI(append([]string{"explain", "-n", ns}, strings.Fields(args)...)...).Run(t)
		if result.ExitCode != 2 || result.Stdout != "" || strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: want one line with %q, got %s", args, want, result)
		}
	}
	if out := c.CLI("explain", "job", "train", "-n", ns).Must(t); !strings.HasPrefix(out, "Job/train is suspended") {
		t.Errorf("KIND NAME gave:\n%s", out)
	}
}

func TestCompletion(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Create(t, ns, job(shape{spec: "suspend: true"})).Must(t)
	if out := c.CLI("__complete", "explain", "-n", ns, "job/t").Must(t); !strings.HasPrefix(out, "job/train\n") {
		t.Errorf("got:\n%s", out)
	}
}

func TestUserWhoMayNotReadEverything(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Create(t, ns, jobSet(shape{container: gpus(16)})).Must(t)
	allow := func(user, resources string) {
		c.Create(t, ns, fmt.Sprintf(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: %[1]s}, rules: [{apiGroups: ["*"], resources: [%[2]s], verbs: [get, list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %[1]s}, roleRef: {kind: Role, name: %[1]s}, subjects: [{kind: User, name: %[1]s}]}
`, user, resources)).Must(t)
	}

	allow("sees-pods", "jobsets, pods")
	expect(t, ns, "jobset/train", pending("no-node-resources", "nvidia.com/gpu", "You may not read events, jobs or nodes"), "--as", "sees-pods")

	allow("sees-no-pods", "jobsets")
	expect(t, ns, "jobset/train", answer{state: diagnosis.StateUnknown, cause: "unknown", says: []string{"You may not read events, jobs or pods"}}, "--as", "sees-no-pods")
}

// writerFunc lets a test act on each thing that a watch prints.
type writerFunc func([]byte)

func (w writerFunc) Write(p []byte) (int, error) {
	w(p)
	return len(p), nil
}

func TestWatchEndsWhenTheJobRuns(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.PlainNamespace(t)
	c.Apply(t, ns, job(shape{spec: "suspend: true"})).Must(t)
	var states []diagnosis.State
	cmd := explain.Command(genericiooptions.IOStreams{Out: writerFunc(func(p []byte) {
		var report diagnosis.Report
		if err := json.Unmarshal(p, &report); err != nil {
			t.Fatal(err)
		}
		if states = append(states, report.State); len(states) == 1 {
			c.Apply(t, ns, job(shape{spec: "suspend: false"})).Must(t)
		}
	}), ErrOut: t.Output()}, admission.Builtin())
	cmd.SetArgs([]string{"job/train", "-n", ns, "--watch", "-o", "json", "--kubeconfig", c.Kubeconfig})
	if err := cmd.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	if states[0] != diagnosis.StateSuspended || states[len(states)-1] != diagnosis.StateRunning {
		t.Errorf("it printed the states %v", states)
	}
}

// This one runs alone: while the controllers create its pods, they keep every other test waiting.
func TestThousandPodsTakeOneScreenAndNoMoreCalls(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	// The namespace stays, because deleting the pods would cost more than all else here.
	const large = "thousand"
	c.Create(t, large, "{apiVersion: v1, kind: Namespace, metadata: {name: "+large+"}}\n---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: trainer}}").Must(t)
	small := c.PlainNamespace(t)
	c.Create(t, large, jobSet(shape{pods: 100, groups: 10, pod: "schedulerName: absent, serviceAccountName: trainer"})).Must(t)
	c.Create(t, small, jobSet(shape{pod: "schedulerName: absent"})).Must(t)

	waitForActivePods(t, large, 1000)
	text := expect(t, large, "jobset/train", pending("no-scheduler", "(1000 pods)", "unscheduled (1000)"))
	const screenWidth, screenHeight = 80, 24
	var rows int
	for line := range strings.Lines(text) {
		rows += 1 + (len(line)-1)/screenWidth
	}
	if rows > screenHeight {
		t.Errorf("the answer takes %d rows", rows)
	}

	expect(t, small, "jobset/train", pending("no-scheduler"))
	few, many := callsFor(t, small), callsFor(t, large)
	t.Logf("%d calls: %v", len(many), many)
	if diff := cmp.Diff(few, many); diff != "" {
		t.Errorf("the calls for 2 pods and for 1000 differ:\n%s", diff)
	}
	if slices.ContainsFunc(many, func(call string) bool { return !strings.HasPrefix(call, "GET ") }) {
		t.Errorf("it does more than read: %v", many)
	}
}

// waitForActivePods asks the Jobs, which are far cheaper to poll than their pods.
func waitForActivePods(t *testing.T, ns string, want int32) {
	cluster.WaitFor(t, "the pods exist", func(ctx context.Context) error {
		var jobs batchv1.JobList
		err := c.Client.List(ctx, &jobs, client.InNamespace(ns))
		var active int32
		for _, job := range jobs.Items {
			active += job.Status.Active
		}
		if err == nil && active != want {
			return fmt.Errorf("%d do", active)
		}
		return err
	})
}

// callsFor returns the requests that one explanation makes.
func callsFor(t *testing.T, ns string) (calls []string) {
	target, err := url.Parse(c.Config.Host)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	if proxy.Transport, err = rest.TransportFor(c.Config); err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		calls = append(calls, r.Method+" "+strings.Replace(r.URL.Path, ns, "NAMESPACE", 1))
		mu.Unlock()
		proxy.ServeHTTP(w, r)
	}))
	defer server.Close()
	if _, err := run(t.Context(), "jobset/train", "-n", ns, "--server", server.URL); err != nil {
		t.Fatal(err)
	}
	slices.Sort(calls)
	return calls
}
