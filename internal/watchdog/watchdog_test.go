package watchdog

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/workload"
)

const suspends = "stuck: {action: Suspend}"

func TestMain(m *testing.M) { os.Exit(build.RunSeeded(m)) }

func TestHealthyWorkloadsCostNoCall(t *testing.T) {
	w := newWorld(t)
	j := w.add("train", pulling)
	w.pass(4 * time.Minute)
	j.set(ready)
	w.pass(time.Hour)
	j.set(ready, pulling)
	w.pass(4 * time.Minute)
	j.set(ready)
	w.elect()
	w.pass(time.Hour)
	if w.expect(); w.reads > 0 {
		t.Errorf("%d reads", w.reads)
	}
}

func TestOneEventForEachCause(t *testing.T) {
	w := newWorld(t)
	j := w.add("train", noImage)
	w.pass(10 * time.Minute)
	w.expect("5m0s train Stuck image-pull")

	j.set(noSecret) // One look alone changes nothing.
	w.pass(10 * time.Second)
	j.set(noImage)
	w.pass(110 * time.Second)
	w.expect()

	j.set(noSecret)
	w.pass(3 * time.Minute)
	j.set(ready)
	w.pass(time.Minute)
	w.expect("13m15s train Stuck missing-secret", "15m1s train Unstuck missing-secret")
}

func TestAnEventIsKeptAliveWithFewLooks(t *testing.T) {
	w := newWorld(t)
	w.add("train", noImage)
	w.pass(time.Hour)
	if w.expect("5m0s train Stuck image-pull", "27m0s train Stuck image-pull x2", "47m0s train Stuck image-pull x3"); w.reads > 15 {
		t.Errorf("%d reads", w.reads)
	}
}

func TestANewLeaderKeepsTheClockAndTheEvents(t *testing.T) {
	w := newWorld(t)
	j := w.add("train", noImage)
	w.pass(4 * time.Minute)
	w.elect()
	w.pass(2 * time.Minute)
	w.elect()
	w.pass(2 * time.Minute)
	j.set(ready)
	w.elect()
	w.pass(time.Minute)
	w.expect("5m0s train Stuck image-pull", "8m1s train Unstuck image-pull")
}

func TestACrashLoopIsStuckThoughItIsReadyNowAndThen(t *testing.T) {
	w := newWorld(t)
	j := w.add("train", ready)
	w.pass(time.Hour)
	for restarts := range int32(10) {
		j.set(ready, crashed(restarts+2))
		w.pass(50 * time.Second)
		j.set(ready)
		w.pass(10 * time.Second)
	}
	w.pass(time.Minute)
	w.expect("1h5m1s train Stuck crash-loop", "1h10m50s train Unstuck crash-loop")
}

func TestAnOutageDelaysAnEventAndLosesNone(t *testing.T) {
	w := newWorld(t)
	w.add("train", noImage)
	w.pass(time.Minute)
	w.outage = errors.New("refused")
	w.pass(9 * time.Minute)
	w.outage = nil
	w.pass(6 * time.Minute)
	if len(w.log) != 1 || w.reads > 6 {
		t.Errorf("%d reads wrote %v", w.reads, w.log)
	}
}

func TestAWorkloadThatBreaksItsDiagnosisHarmsNoOther(t *testing.T) {
	w := newWorld(t)
	w.add("broken", noImage).w.Groups = []*workload.Group{nil}
	w.add("train", noImage)
	w.pass(6 * time.Minute)
	w.expect("5m0s train Stuck image-pull")
}

func TestAUserWhoResumesGetsTheWholePeriodAgain(t *testing.T) {
	w := newWorld(t, suspends)
	j := w.add("train", ready, noImage)
	w.pass(10 * time.Minute)
	j.start(ready, noImage)
	w.pass(2 * time.Minute)
	w.elect()
	w.pass(10 * time.Minute)
	// Its pods are all that shows the resume, and they came too long after the suspension to prove that it never ran.
	w.expect("5m0s train Stuck image-pull", "6m0s train Suspended image-pull", "15m0s train Stuck image-pull")

	w = newWorld(t, suspends)
	j = w.add("train", ready, noImage)
	w.pass(10 * time.Minute)
	j.start(ready, noImage)
	w.pass(10 * time.Minute)
	w.expect("5m0s train Stuck image-pull", "6m0s train Suspended image-pull", "15m0s train Stuck image-pull", "16m0s train Suspended image-pull")
}

func TestWhatIsNotSuspended(t *testing.T) {
	for name, test := range map[string]struct {
		policy string
		play   func(*world)
	}{
		"no policy asks": {"{}", func(w *world) { w.add("train", noImage) }},
		"Warn mode":      {"{mode: Warn, " + suspends + "}", func(w *world) { w.add("train", noImage) }},
		"a slow pull":    {suspends, func(w *world) { w.add("train", ready, pulling) }},
		"busy nodes":     {suspends, func(w *world) { w.add("train", ready, unplaced) }},
		"it holds nothing": {suspends, func(w *world) {
			w.nodes = 1
			w.add("train", unplaced)
		}},
		"it was seen to run": {suspends, func(w *world) { w.add("train", ready).start(noImage) }},
		"a pull that fails once": {suspends, func(w *world) {
			j := w.add("train", pulling)
			w.pass(8 * time.Minute)
			j.set(noImage)
			w.pass(30 * time.Second)
			j.set(pulling)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, test.policy)
			test.play(w)
			if w.pass(10 * time.Minute); len(w.log) != 1 || !strings.Contains(w.log[0], "Stuck") {
				t.Errorf("got %v", w.log)
			}
		})
	}
}

func TestTheYoungestOfADeadlockYields(t *testing.T) {
	for nodes, want := range map[int][]string{4: {"7m0s young Suspended no-node-resources"}, 5: nil} {
		w := newWorld(t, suspends)
		w.nodes = nodes
		w.add("old", ready, ready, unplaced)
		w.pass(time.Minute)
		w.add("young", ready, ready, unplaced)
		w.pass(15 * time.Minute)
		w.expect(append([]string{"5m0s old Stuck no-node-resources", "6m0s young Stuck no-node-resources"}, want...)...)
	}
}

func TestGauges(t *testing.T) {
	w := newWorld(t)
	w.add("well", ready)
	w.add("a", ready, ready, unplaced)
	w.add("b", ready, unplaced)
	gone := w.add("gone", noImage)
	w.pass(5 * time.Minute)
	w.add("new", noImage)
	w.dog.Lost(Ref{gone.w.Kind, "team", "gone"})
	w.pass(time.Minute)
	got := map[string]int64{}
	for at, value := range (gauges{w.dog}).count() {
		got[fmt.Sprint(at.labels)] = value
	}
	if diff := cmp.Diff(map[string]int64{
		"[Job running ]": 1, "[Job starting ]": 1, "[Job pending no-node-resources]": 2, "[team nvidia.com/gpu no-node-resources]": 24,
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnyTextMakesOneShortLineThatKeepsTheRemedy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hostile := strings.Repeat(rapid.StringOf(rapid.RuneFrom([]rune("a \n\x1b\u202e%é"))).Draw(t, "text")+"\xff", rapid.IntRange(1, 500).Draw(t, "times"))
		report := &diagnosis.Report{State: diagnosis.StatePending, Causes: []diagnosis.Cause{{ID: "quota", Summary: hostile, Evidence: []string{hostile}, Remedy: "Mend it."}}}
		got := stuckNotice(report, time.Hour, "", time.Time{}).message
		if len(got) > longestMessage || !utf8.ValidString(got) || !strings.HasSuffix(got, "Fix: Mend it.") || strings.ContainsFunc(got, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("got %q", got)
		}
	})
}
