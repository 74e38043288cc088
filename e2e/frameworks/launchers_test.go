package frameworks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/testing/build"
)

// A fault is a script in which % stands for the bad or the good text.
type fault struct {
	name, rule        string
	script, bad, good string
	// shows is part of what the flagged job prints.
	shows string
}

func (f fault) with(text string) func(*corev1.PodTemplateSpec) {
	return func(t *corev1.PodTemplateSpec) {
		t.Spec.Containers[0].Command = []string{"sh", "-c", strings.Replace(f.script, "%", text, 1)}
	}
}

// confirm wants the mended job to draw no finding and complete, and the flagged one not to, in twice that time and more.
func (f fault) confirm(t *testing.T, bad, good build.Builder, ranks int, start func(*testing.T, build.Builder) []process) {
	t.Helper()
	rules := func(b build.Builder) string {
		return gjson.GetBytes(muster(t, b, "check"), "results.0.findings.#.rule|@ugly").Raw
	}
	if flagged, mended := rules(bad), rules(good); flagged != `["`+f.rule+`"]` || strings.Contains(mended, `"`) {
		t.Fatalf("want %s and then nothing, got %s and %s", f.rule, flagged, mended)
	}
	processes, began := start(t, good), time.Now()
	if output, done := launch(t, processes, ranks, patience); !done {
		t.Fatalf("the mended job did not complete:\n%s", output)
	}
	limit := 2*time.Since(began) + 5*time.Second
	output, done := launch(t, start(t, bad), ranks, limit)
	if done || !strings.Contains(output, f.shows) {
		t.Fatalf("want the flagged job to show %q, and not to complete:\n%s", f.shows, output)
	}
}

// The pods share one loopback here, so a rendezvous on localhost cannot be shown to fail.
func TestTorchrunConfirmsTheRules(t *testing.T) {
	optIn(t)
	const (
		rank    = " --node-rank=$JOB_COMPLETION_INDEX"
		address = " --master-addr=train-worker-0-0.train"
		meet    = "--nnodes=2" + rank + address
	)
	for _, f := range []fault{
		{"more nodes than pods", "launcher-nodes", "--nnodes=%" + rank + address, "3", "2", "it hangs"},
		{"no node count", "launcher-nodes", "%" + rank + address, "", "--nnodes=2", "rank 0 of 1 is done"},
		{"one rank", "launcher-rank", "--nnodes=2 --node-rank=%" + address, "0", "$JOB_COMPLETION_INDEX", "address already in use"},
		{"standalone", "launcher-rendezvous", "% " + meet, "--standalone", "", "it hangs"},
		{"separate runs", "launcher-rendezvous", "%", "--standalone", meet, "rank 0 of 1 is done"},
		{"an id for each pod", "launcher-rendezvous", meet + " --rdzv-id=%", "$HOSTNAME", "train", "it hangs"},
		{"another subdomain", "launcher-address", "--nnodes=2" + rank + " --master-addr=train-worker-0-0.%", "workers", "train", "it hangs"},
	} {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			f.script = "torchrun " + f.script + " --no-python testdata/rank.sh"
			f.confirm(t, build.New("JobSet").Template(f.with(f.bad)), build.New("JobSet").Template(f.with(f.good)), 2, render)
		})
	}
}

// Open MPI's daemons on other hosts do not use loopback, so the job has one worker, and mpirun's own host plays it.
func TestMPIRunConfirmsTheRules(t *testing.T) {
	optIn(t)
	const slots = 4
	job := build.New("MPIJob").Set("spec.slotsPerWorker", fmt.Sprint(slots))
	hostfile := filepath.Join(t.TempDir(), "hostfile")
	if err := os.WriteFile(hostfile, fmt.Appendf(nil, "localhost slots=%d\n", slots), 0o600); err != nil {
		t.Fatal(err)
	}
	start := func(t *testing.T, b build.Builder) []process {
		launcher := render(t, b)[0]
		launcher.Command[2] = strings.Replace(launcher.Command[2], "/etc/mpi/hostfile", hostfile, 1)
		return []process{launcher}
	}
	for _, c := range []struct {
		fault
		ranks int
	}{
		{fault{"more than the slots", "launcher-slots", "-np %", "5", "4", "not enough slots"}, 4},
		{fault{"not oversubscribed", "launcher-slots", "-np 5 %", "", "--oversubscribe", "not enough slots"}, 5},
		{fault{"more than a pod's slots", "launcher-slots", "-N %", "5", "4", "slots"}, 4},
		{fault{"more than each pod may have", "launcher-slots", "--map-by ppr:2:node -np %", "3", "2", "ppr"}, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.script = "mpirun --allow-run-as-root --bind-to none --hostfile /etc/mpi/hostfile " + c.script + " testdata/rank.sh"
			c.confirm(t, job.Leader(c.with(c.bad)), job.Leader(c.with(c.good)), c.ranks, start)
		})
	}
}
