package differential

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/sample"
	"github.com/muster-dev/muster/validation"
)

// trial is one generated workload, and what became of it.
type trial struct {
	// id is part of the name of everything that is made from the workload.
	id       string
	manifest sample.Manifest
	random   *rand.Rand
	// staged says that later pods wait for earlier ones to be bound or Ready.
	staged bool

	// faults are Muster's errors.
	faults []validation.Finding
	outcome
}

var trialID = regexp.MustCompile(`w\d{5}`)

// variation changes one aspect of a workload. Its choices lie on both sides of a boundary.
type variation func(*trial)

// generate returns trials that all differ in more than their ids. The kinds with the most settings get more turns.
func generate(seed uint64, count int) (trials []*trial) {
	turns := append(sample.All(), sample.JobSet, sample.JobSet, sample.LeaderWorkerSet)
	random, seen := rand.New(rand.NewPCG(seed, 0)), sets.New[string]()
	for len(trials) < count {
		t := newTrial(turns[len(trials)%len(turns)], random, len(trials))
		if shape := trialID.ReplaceAllString(string(t.manifest.JSON()), ""); !seen.Has(shape) {
			seen.Insert(shape)
			trials = append(trials, t)
		}
	}
	return trials
}

func newTrial(base sample.Manifest, random *rand.Rand, number int) *trial {
	t := &trial{id: fmt.Sprintf("w%05d", number), manifest: base, random: random}
	t.set("metadata.name", "ID")
	if base.Kind == sample.CronJob.Kind {
		t.set("spec.schedule", `"@yearly"`) // Made to run once; see cluster.RunNow.
	}
	own := variationsOf(base)
	// The order is fixed: names and templates first, since a kind's own variations copy and remove roles.
	if t.oneIn(5) {
		pick(t, nameVariations...)(t)
	}
	if t.oneIn(3) {
		pick(t, templateVariations...)(t)
	}
	first, second := t.random.IntN(len(own)), t.random.IntN(len(own))
	if first < second && t.oneIn(2) {
		own[first](t)
	}
	own[second](t)
	return t
}

func pick[T any](t *trial, choices ...T) T {
	return choices[t.random.IntN(len(choices))]
}

func (t *trial) oneIn(n int) bool {
	return t.random.IntN(n) == 0
}

// set gives a field one of the values. In them, ID stands for the trial's id and MAIN for its main container.
func (t *trial) set(path string, values ...string) {
	t.manifest = t.manifest.With(path, strings.NewReplacer("ID", t.id, "MAIN", t.manifest.Container).Replace(pick(t, values...)))
}

func (t *trial) copy(from, to string) {
	t.manifest = t.manifest.Copy(from, to)
}

// nameAround gives the workload a name, or a prefix for one, within two characters of a length.
func (t *trial) nameAround(length int) {
	const generated = 5
	padding := length - 2 + t.random.IntN(5) - len(t.id)
	t.set("metadata.generateName", "")
	if t.oneIn(4) {
		t.set("metadata.name", "")
		t.set("metadata.generateName", "ID"+sample.Letters(padding-generated))
		return
	}
	t.set("metadata.name", "ID"+sample.Letters(padding))
}

// vary is the variation of a single field.
func vary(path string, values ...string) variation {
	return func(t *trial) { t.set(path, values...) }
}

// all applies variations in turn.
func all(variations ...variation) variation {
	return func(t *trial) {
		for _, v := range variations {
			v(t)
		}
	}
}

func around(lengths ...int) variation {
	return func(t *trial) { t.nameAround(pick(t, lengths...)) }
}

func copied(from, to string) variation {
	return func(t *trial) { t.copy(from, to) }
}

func inStages(t *trial) { t.staged = true }
