package launcher

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/launcher/word"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func scripted(script string) *corev1.Container {
	return container([]string{"bash", "-c", script}, "NODES=4", "RUN_NAME=a", "MASTER_ADDR=a-0.a", "JOB_COMPLETION_INDEX=3")
}

func TestLaunchScript(t *testing.T) {
	c := read(scripted(sample.LaunchScript))
	l := c.Launches()[0]
	if !l.MinNodes.Is(4) || !l.ProcessesPerNode.Is(8) || !l.NodeRank.Is(3) || !l.Host.Is("a-0.a") || l.Conditional {
		t.Errorf("got %v", settings(l))
	}
	if c.Endless() || c.Mistakes() != nil {
		t.Errorf("got endless %t and mistakes %v", c.Endless(), c.Mistakes())
	}
}

func BenchmarkRead(b *testing.B) {
	pod := &corev1.Pod{}
	run := func(name, script string, reader func() *Reader) {
		b.Run(name, func(b *testing.B) {
			spec := scripted(script)
			b.ReportAllocs()
			for b.Loop() {
				c := reader().Read(pod, spec)
				c.Launches()
				c.Mistakes()
			}
		})
	}
	fresh := func() *Reader { return new(Reader) }
	run("first pod", sample.LaunchScript, fresh)
	run("no launcher", strings.ReplaceAll(sample.LaunchScript, "torchrun", "python"), fresh)
	run("at the limit of work", "torchrun t.py; for a in $X; do A=$A$A; done;"+strings.Repeat(" A=$B;", 5000), fresh)

	// A reader's work is bounded, so each serves only so many pods.
	var shared *Reader
	pods := 0
	run("further pod", sample.LaunchScript, func() *Reader {
		if pods++; pods%200 == 1 {
			shared = new(Reader)
		}
		return shared
	})
}

func FuzzRead(f *testing.F) {
	f.Add(sample.LaunchScript, "1")
	for _, script := range []string{
		`f() { local A=(${X:=a} "$@"); mpirun -n $((X++ ? 1 : 2)) a : -mca b "${A[@]}"; return; }; f $(X)`,
		`for ((;;)); do case ${X##*-} in [a-z]*) break 2;; esac; done; [[ ! $X =~ a ]] || vllm serve -tp=$X`,
		`env -u A B=1 timeout 1 sh -eo x -c 'set -- a; shift; deepspeed -H $1' & wait; declare -x $X`,
		"accelerate|launch|--num_machines|$(X)", "python|-m|sglang.launch_server|--dist-init-addr|[$X]:1",
	} {
		f.Add(script, "a-1 $(X)")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		for _, command := range [][]string{{"bash", "-c", text}, strings.Split(text, "|")} {
			spec := container(command, "X="+value)
			var reader Reader
			c := reader.Read(&corev1.Pod{}, spec)
			c.Endless()
			for _, m := range c.Mistakes() {
				c.written(m.Origin) // It panics for a place that the container lacks.
			}
			launches := c.Launches()
			for _, l := range launches {
				if strings.Contains(l.Host.Value, word.Gap) {
					t.Errorf("the host %q is given as known", l.Host.Value)
				}
			}
			if diff := cmp.Diff(launches, reader.Read(&corev1.Pod{}, spec).Launches()); diff != "" {
				t.Errorf("a second reading differs: %s", diff)
			}
		}
	})
}
