// Package generator draws workloads of every kind from a seed, on both sides of each boundary between
// what runs and what does not. It also says what each asks its controller to create, without the help
// of Muster's model, which is what the tests that use it put to the test.
package generator

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/testing/sample"
)

const (
	// SucceedsAnnotation marks the pods that are to succeed, and not just be Ready.
	SucceedsAnnotation = "e2e.test/succeeds"
	// NodeLabel is the topology key of the workloads that ask for exclusive placement.
	NodeLabel = "rack"
)

// Workload is one generated manifest.
type Workload struct {
	// ID is part of the name of everything that is made from the workload.
	ID       string
	Manifest sample.Manifest
	// Runtime has the templates of a TrainJob.
	Runtime sample.Manifest
	// Staged says that later pods wait for earlier ones to be bound or Ready.
	Staged bool
}

var idPattern = regexp.MustCompile(`w\d{5}`)

// IDIn returns the ID that a name or a log line holds, or "".
func IDIn(text string) string {
	return idPattern.FindString(text)
}

// Namespace returns a name of the length that the generator counts on, where one is part of a label.
func Namespace(number int) string {
	return fmt.Sprintf("batch-%05d", number)
}

// Workloads yields workloads without end, all of which differ in more than their IDs. The kinds with
// the most settings get more turns.
func Workloads(seed uint64) iter.Seq[Workload] {
	return WorkloadsOf(seed, append(sample.All(), sample.JobSet, sample.JobSet, sample.LeaderWorkerSet)...)
}

// WorkloadsOf is Workloads for some kinds, in turn.
func WorkloadsOf(seed uint64, turns ...sample.Manifest) iter.Seq[Workload] {
	return func(yield func(Workload) bool) {
		random, seen := rand.New(rand.NewPCG(seed, 0)), sets.New[string]()
		for {
			w := draw(turns[seen.Len()%len(turns)], random, seen.Len())
			shape := idPattern.ReplaceAllString(string(w.Manifest.JSON())+string(w.Runtime.JSON()), "")
			if !seen.Has(shape) && !yield(w) {
				return
			}
			seen.Insert(shape)
		}
	}
}

// draft is a workload in the making.
type draft struct {
	Workload
	random *rand.Rand
}

// variation changes one aspect of a workload. Its choices lie on both sides of a boundary.
type variation func(*draft)

func draw(base sample.Manifest, random *rand.Rand, number int) Workload {
	d := &draft{Workload: Workload{ID: fmt.Sprintf("w%05d", number), Manifest: base}, random: random}
	d.set("metadata.name", "ID")
	if base.Kind == sample.CronJob.Kind {
		d.set("spec.schedule", `"@yearly"`) // Made to run once; see cluster.RunNow.
	}
	d.Staged = base.Kind == sample.RayJob.Kind // Its submitter waits for the cluster.
	own, template := variationsOf(base), oneOf(templateVariations)
	if base.Kind == sample.TrainJob.Kind {
		withRuntime(sample.TrainingRuntime)(d)
		template = onRuntime(template)
	}
	// The order is fixed: names and templates first, since a kind's own variations copy and remove roles.
	if d.oneIn(5) {
		pick(d, nameVariations...)(d)
	}
	if d.oneIn(3) {
		template(d)
	}
	first, second := d.random.IntN(len(own)), d.random.IntN(len(own))
	if first < second && d.oneIn(2) {
		own[first](d)
	}
	own[second](d)
	return d.Workload
}

func pick[T any](d *draft, choices ...T) T {
	return choices[d.random.IntN(len(choices))]
}

func (d *draft) oneIn(n int) bool {
	return d.random.IntN(n) == 0
}

// set gives a field one of the values. In them, ID stands for the workload's ID and MAIN for its main container.
func (d *draft) set(path string, values ...string) {
	d.Manifest = d.Manifest.With(path, strings.NewReplacer("ID", d.ID, "MAIN", d.Manifest.Container).Replace(pick(d, values...)))
}

func (d *draft) copy(from, to string) {
	d.Manifest = d.Manifest.Copy(from, to)
}

// nameAround gives the workload a name, or a prefix for one, within two characters of a length.
func (d *draft) nameAround(length int) {
	const generated = 5
	padding := length - 2 + d.random.IntN(5) - len(d.ID)
	d.set("metadata.generateName", "")
	if d.oneIn(4) {
		d.set("metadata.name", "")
		d.set("metadata.generateName", "ID"+sample.Letters(padding-generated))
		return
	}
	d.set("metadata.name", "ID"+sample.Letters(padding))
}

// vary is the variation of a single field.
func vary(path string, values ...string) variation {
	return func(d *draft) { d.set(path, values...) }
}

// all applies variations in turn.
func all(variations ...variation) variation {
	return func(d *draft) {
		for _, v := range variations {
			v(d)
		}
	}
}

func around(lengths ...int) variation {
	return func(d *draft) { d.nameAround(pick(d, lengths...)) }
}

func copied(from, to string) variation {
	return func(d *draft) { d.copy(from, to) }
}

func inStages(d *draft) { d.Staged = true }
