package watchdog

import (
	"cmp"
	"slices"

	"github.com/muster-dev/muster/internal/diagnosis"
)

// mustYield says whether a workload is the one to end a deadlock: the youngest that may be suspended, of those that are
// placed in part on its nodes, and could not be completed even if everything else there ended.
func (d *Watchdog) mustYield(own *entry) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	waiting := []*entry{own}
	for _, e := range d.entries {
		if e.Ref != own.Ref && e.inDoubt() && e.version == e.Version && e.stuck != nil && e.stuck.shortage != nil && e.stuck.shortage.Pool == own.stuck.shortage.Pool {
			waiting = append(waiting, e)
		}
	}
	candidates := slices.DeleteFunc(deadlocked(waiting), func(e *entry) bool { return !e.stuck.mayYield })
	return len(candidates) > 0 && own == slices.MaxFunc(candidates, func(a, b *entry) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.UID, b.UID))
	})
}

// deadlocked takes away each that could be completed beside the others, since it will then end and make room.
func deadlocked(waiting []*entry) []*entry {
	for {
		held := diagnosis.Accelerators{}
		for _, e := range waiting {
			held.Add(e.stuck.shortage.Holds)
		}
		before := len(waiting)
		waiting = slices.DeleteFunc(waiting, func(e *entry) bool {
			for name, lacks := range e.stuck.shortage.Lacks {
				if lacks > e.stuck.shortage.Exists[name]-held[name] {
					return false
				}
			}
			return true
		})
		if len(waiting) == before {
			return waiting
		}
	}
}
