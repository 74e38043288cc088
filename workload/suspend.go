package workload

// SuspendPath returns the field by which the workload can be suspended and resumed, or nil.
func (w *Workload) SuspendPath() *Path {
	if w.Fields.NoSuspend {
		return nil
	}
	return w.Kind.Suspend
}
