package workload

import (
	"encoding/json"
	"math"
)

// Endless stands for any number of restarts.
const Endless = math.MaxInt64

// Retry is how a kind starts again what a deadline has ended. Each new start gets the whole deadline.
type Retry struct {
	// Path is the list of rules that can end the workload instead.
	Path *Path
	// Renewals holds each deadline that starts again.
	Renewals []Renewal
	// Ending returns a value for Path under which the deadlines of some roles end the workload. None means all.
	Ending func(roles []string) json.RawMessage
}

// Renewal is a deadline that starts again when it has passed.
type Renewal struct {
	Role     string
	Deadline Field
	// Times is above zero, and may be Endless.
	Times int64
}

// Outlasts says whether the deadline and its renewals come to more than so many seconds.
func (r Renewal) Outlasts(seconds int64) bool {
	return r.Deadline.Value != nil && *r.Deadline.Value > 0 && r.Times >= seconds / *r.Deadline.Value
}

// Cleanup is the setting that decides whether a workload's pods are deleted when it ends.
type Cleanup struct {
	Path      *Path
	KeepsPods bool
	// StopsWork says that nothing else stops the pods' work: the deadline only marks the workload as failed.
	StopsWork bool
	// Switch says that the setting is a boolean, and no cleanPodPolicy.
	Switch bool
	// ForQueue says that Kueue takes the workload only if its pods are deleted.
	ForQueue bool
}

// Stopping returns the value, as users write it, under which the pods are deleted.
func (c *Cleanup) Stopping() string {
	if c.Switch {
		return "true"
	}
	return "Running"
}
