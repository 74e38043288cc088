package status

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

// longestText bounds, in bytes, what may quote a container or an event.
const longestText = 400

// Listing is the answer. Its JSON form is an API, so fields are only ever added.
type Listing struct {
	// Workloads starts with those that are stuck and hold the most.
	Workloads []Row `json:"workloads"`
	// Notes say what could not be read.
	Notes []string `json:"notes"`
}

// Row is the gist of one diagnosis.
type Row struct {
	APIVersion string          `json:"apiVersion"`
	Kind       string          `json:"kind"`
	Namespace  string          `json:"namespace"`
	Name       string          `json:"name"`
	Created    metav1.Time     `json:"created"`
	State      diagnosis.State `json:"state"`
	Stuck      bool            `json:"stuck"`
	// Cause is the id of the one that it is stuck by, or else of the first. Summary and Remedy are that cause's.
	Cause   string                       `json:"cause"`
	Summary string                       `json:"summary,omitempty"`
	Remedy  string                       `json:"remedy,omitempty"`
	Since   metav1.Time                  `json:"since"`
	Pods    map[diagnosis.PodState]int64 `json:"pods"`
	Held    diagnosis.Accelerators       `json:"held"`
	// DisplayKind is for the table, which has no APIVersion.
	DisplayKind string `json:"-"`
}

func newRow(r *diagnosis.Report) Row {
	row := Row{
		APIVersion: r.APIVersion, Kind: r.Kind, DisplayKind: r.DisplayKind, Namespace: r.Namespace, Name: r.Name, Created: r.Created,
		State: r.State, Since: r.Since, Pods: r.Pods, Held: r.Held,
	}
	cause := r.Stuck()
	if row.Stuck = cause != nil; !row.Stuck && len(r.Causes) > 0 {
		cause = &r.Causes[0]
	}
	if cause != nil {
		row.Cause, row.Summary, row.Remedy = cause.ID, words.Cut(cause.Summary, longestText), words.Cut(cause.Remedy, longestText)
	}
	return row
}

func list(ctx context.Context, survey *cluster.Survey, selector string) (*Listing, error) {
	fleet, err := survey.Fleet(ctx, selector)
	if err != nil {
		return nil, err
	} else if fleet.Listed == 0 && len(fleet.Gaps) > 0 {
		return nil, errors.New("cannot list any kind of workload: " + fleet.Gaps[0].Error)
	}
	l, gaps := &Listing{Workloads: []Row{}}, fleet.Gaps
	for _, w := range fleet.Workloads {
		// A row speaks for the latest run alone, so an earlier one that is stuck needs its own.
		for i, w := range slices.Concat([]*workload.Workload{w}, survey.EarlierRuns(ctx, w)) {
			snapshot, err := survey.Snapshot(ctx, w)
			if err != nil {
				return nil, err
			}
			if row := newRow(diagnosis.Diagnose(snapshot)); i == 0 || row.Stuck {
				l.Workloads = append(l.Workloads, row)
			}
			gaps = append(gaps, snapshot.Gaps...)
		}
	}
	slices.SortFunc(l.Workloads, byUrgency)
	l.Notes = append([]string{}, diagnosis.DescribeGaps(gaps)...)
	return l, nil
}

// byUrgency puts the stuck first, by what they hold and then by how long. The others stand as kubectl would list them.
func byUrgency(a, b Row) int {
	byName := cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.DisplayKind, b.DisplayKind))
	switch {
	case a.Stuck && b.Stuck:
		return cmp.Or(cmp.Compare(b.Held.Total(), a.Held.Total()), a.Since.Compare(b.Since.Time), byName)
	case a.Stuck:
		return -1
	case b.Stuck:
		return 1
	}
	return byName
}

func (l *Listing) keepStuckSince(latest time.Time) {
	l.Workloads = slices.DeleteFunc(l.Workloads, func(row Row) bool { return !row.Stuck || row.Since.After(latest) })
}
