package workload

// ScalePath returns the count that the kind's /scale subresource sets, or nil.
func (w *Workload) ScalePath() *Path {
	switch {
	case !w.Kind.Scales:
		return nil
	case w.Groups[0].CountPath != nil:
		return w.Groups[0].CountPath
	}
	if role := w.Role("worker"); role != nil {
		return role.CountPath
	}
	return nil
}
