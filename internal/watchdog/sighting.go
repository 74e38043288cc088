package watchdog

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/workload"
)

// Ref names a workload.
type Ref struct {
	Kind            *workload.Kind
	Namespace, Name string
}

// Sighting is what a cache shows of a workload. It may raise a doubt that a diagnosis then removes.
type Sighting struct {
	Ref
	UID     types.UID
	Created time.Time
	// PolicyKind is the kind by which policies match it. For a run it is the parent's.
	PolicyKind       string
	UsesAccelerators bool

	State diagnosis.State
	// Staged says that the spec still holds later pods back.
	Staged bool
	// Lingers says that it has ended, and may have left pods on accelerators.
	Lingers bool
	// Crashing says that a pod is not ready after one of its containers has restarted.
	Crashing bool
	// Version changes with whatever could change the cause.
	Version uint64

	// unmanaged says that Muster has never touched it, and so never may.
	unmanaged bool
}

func (s *Sighting) inDoubt() bool {
	return s.Lingers || s.State == diagnosis.StatePending || s.State == diagnosis.StateStarting || s.State == diagnosis.StateUnknown
}

func (s *Sighting) subject() subject {
	return subject{s.Namespace, s.UID}
}

// entry is all that is known of one workload.
type entry struct {
	Sighting
	// doubted is when the present doubt arose, unless that was before this term. Calmed is when the last one ended.
	doubted, calmed time.Time
	// crashed says that the last doubt was over a crash.
	crashed bool
	// watched says that it was created in this term, and ran that it has been seen wholly ready.
	watched, ran bool
	findings
}

// briefRun is how long a container may run between crashes without being taken to have recovered.
const briefRun = time.Minute

// Saw takes the latest sighting of a workload.
func (d *Watchdog) Saw(s Sighting) {
	now := d.clock.Now()
	d.mu.Lock()
	defer d.mu.Unlock()
	e := d.entries[s.Ref]
	switch {
	case e == nil || e.UID != s.UID:
		e = &entry{watched: !s.unmanaged && !s.Created.Before(d.started.Truncate(time.Second))}
		d.entries[s.Ref] = e
	case e.inDoubt() && !s.inDoubt():
		e.calmed, e.crashed = now, e.Crashing
	case !e.inDoubt() && s.inDoubt() && (!e.crashed || e.State != diagnosis.StateRunning || now.Sub(e.calmed) >= briefRun):
		e.doubted = now
	}
	e.Sighting, e.ran = s, e.ran || s.State == diagnosis.StateRunning && !s.Staged
}

// Lost forgets a workload that is gone.
func (d *Watchdog) Lost(ref Ref) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.entries, ref)
}
