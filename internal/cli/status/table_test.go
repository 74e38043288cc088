package status

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestMain(m *testing.M) { os.Exit(build.RunSeeded(m)) }

var now = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

func sample() *Listing {
	row := func(name string, state diagnosis.State, cause string, since time.Duration, ready, others int64) Row {
		r := &diagnosis.Report{
			DisplayKind: "JobSet", Namespace: "vision", Name: name, State: state, Held: diagnosis.Accelerators{},
			Created: metav1.NewTime(now.Add(-5 * time.Hour)), Since: metav1.NewTime(now.Add(-since)),
			Pods: map[diagnosis.PodState]int64{diagnosis.PodRunning: ready, diagnosis.PodUnscheduled: others},
		}
		if ready > 0 {
			r.Held["nvidia.com/gpu"] = 8 * ready
		}
		if cause != "" {
			r.Causes = []diagnosis.Cause{{ID: cause, Summary: "It waits"}}
		}
		return newRow(r)
	}
	l := &Listing{Workloads: []Row{
		row("well", diagnosis.StateRunning, "", time.Hour, 64, 0),
		row("empty", diagnosis.StatePending, "quota", 3*time.Hour, 0, 2),
		row("in-line", diagnosis.StateQueued, "queue-waiting", 4*time.Hour, 0, 2),
		row("young", diagnosis.StatePending, "gated", time.Minute, 1, 1),
		row("partial", diagnosis.StatePending, "no-node-resources", 42*time.Minute, 13, 3),
	}}
	slices.SortFunc(l.Workloads, byUrgency)
	return l
}

func TestTable(t *testing.T) {
	old := sample()
	old.keepStuckSince(now.Add(-5 * time.Minute))
	for name, test := range map[string]struct{ got, want string }{
		"one namespace": {table{namespace: "vision"}.text(sample(), now), `
KIND     NAME      STATE     READY   HELD                 CAUSE               FOR
JobSet   partial   pending   13/16   104 nvidia.com/gpu   no-node-resources   42m
JobSet   young     pending   1/2     8 nvidia.com/gpu     gated               60s
JobSet   empty     pending   0/2     <none>               quota               3h
JobSet   in-line   queued    0/2     <none>               queue-waiting       4h
JobSet   well      running   64/64   512 nvidia.com/gpu   <none>              60m
5 workloads: 3 stuck, holding 112 nvidia.com/gpu; 1 running; 1 queued.
`},
		"wide, everywhere, and only the stuck": {table{wide: true, stuckFor: new(5 * time.Minute)}.text(old, now), `
NAMESPACE   KIND     NAME      STATE     READY   HELD                 CAUSE               FOR   AGE   SUMMARY
vision      JobSet   partial   pending   13/16   104 nvidia.com/gpu   no-node-resources   42m   5h    It waits
vision      JobSet   empty     pending   0/2     <none>               quota               3h    5h    It waits
2 workloads stuck for 5m or more, holding 104 nvidia.com/gpu.
`},
		"a small terminal": {table{namespace: "vision"}.screenful(sample(), now, 27, 6), `
KIND     NAME      STATE  
JobSet   partial   pending
JobSet   young     pending
and 3 more
5 workloads: 3 stuck, hold
`},
		"nothing":       {table{namespace: "vision"}.text(&Listing{}, now), "\nNo workloads in the namespace \"vision\".\n"},
		"nothing stuck": {table{stuckFor: new(time.Hour)}.text(&Listing{}, now), "\nNo workload in any namespace has been stuck for 60m.\n"},
	} {
		if diff := cmp.Diff(test.want[1:], test.got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hostile := strings.Repeat(rapid.StringOf(rapid.RuneFrom([]rune("a \t\n\r\x1b[\u009b\u202e"))).Draw(t, "text"), 200)
		l := &Listing{Workloads: []Row{newRow(&diagnosis.Report{Causes: []diagnosis.Cause{{Summary: hostile}}})}}
		got := table{wide: true}.text(l, now)
		if strings.Count(got, "\n") != 3 || len(l.Workloads[0].Summary) > longestText || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Errorf("got %q", got)
		}
	})
}
