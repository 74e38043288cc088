package explain

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/diagnosis"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestMain(m *testing.M) {
	utilruntime.Must(flag.Set("rapid.seed", "1")) // The command line is parsed later, and wins.
	os.Exit(m.Run())
}

var created = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

var terminal = style{width: 80, now: created.Add(3 * time.Minute)}

// sample returns a report of equal groups, whose pods are in the states that stateOf gives.
func sample(groups, size int, stateOf func(group, rank int) diagnosis.PodState) *diagnosis.Report {
	r := &diagnosis.Report{
		Kind: "JobSet", Name: "train", Created: metav1.NewTime(created), State: diagnosis.StatePending, Summary: "some pods running",
		Pods: map[diagnosis.PodState]int64{},
	}
	for i := range groups {
		g := diagnosis.Group{Name: fmt.Sprint("train-workers-", i), Size: int64(size), Ranked: true, TopologyKey: "example.com/rack", Domains: []string{fmt.Sprint("r", i)}}
		for rank := range size {
			state := stateOf(i, rank)
			if r.Pods[state]++; state != diagnosis.PodAbsent {
				g.Pods = append(g.Pods, diagnosis.Pod{Rank: new(int64(rank)), State: state})
			}
		}
		r.Groups = append(r.Groups, g)
	}
	return r
}

func oneFailure(group, rank int) func(int, int) diagnosis.PodState {
	return func(g, r int) diagnosis.PodState {
		if g == group && r == rank {
			return diagnosis.PodFailed
		}
		return diagnosis.PodRunning
	}
}

func withCauses(r *diagnosis.Report, count int) *diagnosis.Report {
	for i := range count {
		r.Causes = append(r.Causes, diagnosis.Cause{
			ID: fmt.Sprint("cause-", i), Summary: "Something is wrong", Pods: make([]string, i+1),
			Evidence: []string{"Scheduler: " + strings.Repeat("a long message, ", 5) + "and its end."},
			Remedy:   "Read its log: kubectl -n a-namespace-with-a-long-name logs train-workers-0-0-abcde -c main",
		})
	}
	return r
}

func TestText(t *testing.T) {
	everyState := func(group, rank int) diagnosis.PodState { return marks[(group+rank)%len(marks)].state }
	reports := map[string]*diagnosis.Report{
		"every-state":       sample(2, 9, everyState),
		"many-groups":       withCauses(sample(250, 4, oneFailure(117, 2)), 1),
		"one-large-group":   sample(1, 1000, oneFailure(0, 500)),
		"all-groups-differ": sample(30, 3, everyState),
		"many-causes":       withCauses(sample(1, 2, oneFailure(0, 0)), 7),
	}
	for name, r := range reports {
		path, got := filepath.Join("testdata", name+".txt"), text(r, terminal)
		if *update {
			utilruntime.Must(os.WriteFile(path, []byte(got), 0o644))
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
		coloured := terminal
		coloured.coloured = true
		if painted := text(r, coloured); painted == got || regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(painted, "") != got {
			t.Errorf("%s: colour must add colour, and nothing else:\n%s", name, painted)
		}
	}
	if files, _ := filepath.Glob("testdata/*"); len(files) != len(reports) {
		t.Errorf("some of %v belong to no case", files)
	}
}

func TestWrappingStartsNoLineWithAWorkflowCommand(t *testing.T) {
	r := withCauses(sample(1, 1, oneFailure(0, 0)), 1)
	r.Causes[0].Remedy = strings.Repeat("a ::error::forged ", 20)
	for line := range strings.Lines(text(r, terminal)) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("got the line %q", line)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hostile := rapid.StringOf(rapid.RuneFrom([]rune("a \n\r\x1b[\u009b\u202e\a"))).Draw(t, "text")
		r := withCauses(sample(1, 1, oneFailure(0, 0)), 1)
		lines := strings.Count(text(r, style{}), "\n")
		r.Name, r.Summary, r.Groups[0].Name, r.Groups[0].Domains[0] = hostile, hostile, hostile, hostile
		r.Causes[0].Summary, r.Causes[0].Evidence[0], r.Causes[0].Remedy = hostile, hostile, hostile
		got := text(r, style{})
		if strings.Count(got, "\n") != lines || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Errorf("got %q", got)
		}
	})
}
