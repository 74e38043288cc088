package rules_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
)

func TestMain(m *testing.M) { os.Exit(build.RunSeeded(m)) }

// keyedList is a list in a workload, with a sound and a faulty form of its entries. In both, # stands for the key.
type keyedList struct {
	of                  sample.Manifest
	path, sound, faulty string
	// last is an entry that the list cannot do without.
	last string
}

type entry struct {
	key    int
	faulty bool
}

func keyedLists() []keyedList {
	const job = "{name: j#, template: {spec: {template: {spec: {containers: [{name: main, image: a, imagePullPolicy: %s}]}}}}}"
	lists := []keyedList{{of: sample.JobSet, path: "spec.replicatedJobs", sound: fmt.Sprintf(job, "Always"), faulty: fmt.Sprintf(job, "Seldom")}}
	for _, m := range sample.All() {
		add := func(path, format, sound, faulty, last string) {
			lists = append(lists, keyedList{m.With("$pod.volumes", "[{name: data, emptyDir: {}}]"), path, fmt.Sprintf(format, sound), fmt.Sprintf(format, faulty), last})
		}
		add("$pod.containers", "{name: c#, image: a, imagePullPolicy: %s}", "Always", "Seldom", "{name: "+m.Container+", image: a}")
		add("$pod.initContainers", "{name: c#, image: a, imagePullPolicy: %s}", "Always", "Seldom", "")
		add("$pod.volumes", "{name: v#, hostPath: {path: %s}}", "/data", "/../data", "")
		add("$pod.hostAliases", "{ip: 192.0.2.#, hostnames: [%s]}", "store", "the_store", "")
		add("$pod.topologySpreadConstraints", "{topologyKey: k#, whenUnsatisfiable: DoNotSchedule, maxSkew: %s}", "1", "-1", "")
		add("$pod.tolerations", "{key: k#, operator: %s}", "Exists", "Is#", "")
		add("$main.env", "{name: V#, valueFrom: {fieldRef: {fieldPath: %s}}}", "metadata.name", "name", "")
		add("$main.ports", "{containerPort: 80#, name: p#, protocol: %s}", "TCP", "HTTP", "")
		add("$main.volumeMounts", "{name: data, mountPath: /m#, subPath: %s}", "part", "/part#", "")
	}
	return lists
}

func (l keyedList) with(entries ...entry) sample.Manifest {
	var written []string
	for _, e := range entries {
		form := l.sound
		if e.faulty {
			form = l.faulty
		}
		written = append(written, strings.ReplaceAll(form, "#", fmt.Sprint(e.key)))
	}
	return l.of.With(l.path, "["+strings.Join(append(written, l.last), ", ")+"]")
}

// refusedFields returns the fields for which an update is refused.
func refusedFields(t *testing.T, old, updated sample.Manifest) (fields []string) {
	t.Helper()
	for _, f := range rules.Builtin().Check(validation.Input{Workload: ruletest.Decode(t, updated), Old: ruletest.Decode(t, old)}) {
		if f.Severity == v1alpha1.SeverityError {
			fields = append(fields, f.Field)
		}
	}
	return fields
}

func TestAFaultStaysWithItsEntry(t *testing.T) {
	for _, l := range keyedLists() {
		t.Run(l.of.String()+"/"+l.path, func(t *testing.T) {
			old := l.with(entry{1, true})
			if got := refusedFields(t, old, l.with(entry{2, false}, entry{1, true})); len(got) > 0 {
				t.Errorf("an entry ahead of an old fault is refused at %q", got)
			}
			for _, second := range []entry{{1, false}, {1, true}} {
				got := refusedFields(t, old, l.with(entry{2, true}, second))
				if len(got) != 1 || !strings.HasPrefix(got[0], l.of.Path(l.path)) || strings.HasPrefix(got[0], l.of.Path(l.path)+"[1]") {
					t.Errorf("a new fault at the old index, before %+v, is refused at %q", second, got)
				}
			}
		})
	}
}

func TestTheOrderOfEntriesNeverChangesAnUpdatesVerdict(t *testing.T) {
	lists := keyedLists()
	anyEntries := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) entry {
		return entry{rapid.IntRange(1, 5).Draw(t, "key"), rapid.Bool().Draw(t, "faulty")}
	}), 1, 4, func(e entry) int { return e.key })
	rapid.Check(t, func(r *rapid.T) {
		l := lists[rapid.IntRange(0, len(lists)-1).Draw(r, "list")]
		old, updated := anyEntries.Draw(r, "old"), anyEntries.Draw(r, "updated")
		introduced := slices.DeleteFunc(slices.Clone(updated), func(e entry) bool { return !e.faulty || slices.Contains(old, e) })
		for _, entries := range [][]entry{updated, rapid.Permutation(updated).Draw(r, "reordered"), append([]entry{{key: 9}}, updated...)} {
			if got := refusedFields(t, l.with(old...), l.with(entries...)); len(got) != len(introduced) {
				r.Fatalf("%s of a %s, from %v to %v: refused at %q, want the faults of %v", l.path, l.of, old, entries, got, introduced)
			}
		}
	})
}

// Of two entries that clash, the error names whichever comes later.
func TestAClashStaysTheSameWhenItsEntriesSwap(t *testing.T) {
	for _, m := range sample.All() {
		main := "{name: " + m.Container + ", image: a}"
		for _, l := range []keyedList{
			{m, "$main.ports", "{containerPort: 80#, name: p#}", "{containerPort: 80#, name: web}", ""},
			{m, "$main.ports", "{containerPort: 80#, name: p#}", "{containerPort: 80#, name: p#, hostPort: 80}", ""},
			{m, "$pod.containers", "{name: c#, image: a}", "{name: c#, image: a, ports: [{containerPort: 80, hostPort: 80}]}", main},
		} {
			clash := l.with(entry{1, true}, entry{2, true})
			if got := refusedFields(t, l.with(entry{1, true}, entry{2, false}), clash); len(got) != 1 {
				t.Errorf("%s: a new clash of %s is refused at %q", m, l.faulty, got)
			}
			if got := refusedFields(t, clash, l.with(entry{2, true}, entry{1, true})); len(got) > 0 {
				t.Errorf("%s: an old clash of %s is refused at %q", m, l.faulty, got)
			}
			if got := refusedFields(t, clash, l.with(entry{3, true}, entry{2, true}, entry{1, true})); len(got) != 1 {
				t.Errorf("%s: a third %s is refused at %q", m, l.faulty, got)
			}
		}
	}
}
