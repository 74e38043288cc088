package workload

import "maps"

// Scaling is the range within which an autoscaler moves the number of a role's pods, in all of its groups.
type Scaling struct {
	Min, Max int64
	MaxPath  *Path
}

// Least is Total, less the pods that an autoscaler may take away. A gang waits for no more.
func (r *Role) Least() int64 {
	if r.Scaling == nil {
		return r.Total()
	}
	return min(r.Scaling.Min, r.Total())
}

// Autoscaled is the Adapter of a kind whose autoscaler writes to the workload itself.
type Autoscaled interface {
	// OnlyAutoscaled says whether two specs differ in nothing but what the autoscaler writes.
	OnlyAutoscaled(w, old *Workload) bool
}

// OnlyAutoscaled says whether an update does no more than move counts within ranges that were admitted.
func (w *Workload) OnlyAutoscaled(old *Workload) bool {
	adapter, autoscaled := w.Kind.Adapter.(Autoscaled)
	return autoscaled && maps.Equal(w.Meta.Labels, old.Meta.Labels) && maps.Equal(w.Meta.Annotations, old.Meta.Annotations) && adapter.OnlyAutoscaled(w, old)
}
