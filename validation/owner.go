package validation

// OwnerState is the outcome of looking up the owner that a workload's annotation names.
type OwnerState struct {
	// Problem says why the workload cannot have that owner. It is empty if it can, or if nobody looked.
	Problem string
	// Tentative says that the problem may be gone when the request is made for real.
	Tentative bool
}
