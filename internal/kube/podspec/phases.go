package podspec

const (
	// Unfinished is a field selector for the pods that take room on a node, or may come to.
	Unfinished = "status.phase!=Succeeded,status.phase!=Failed"
	// HoldsRoom selects those of them that have a node. One that ends leaves the selection, as if deleted.
	HoldsRoom = "spec.nodeName!=," + Unfinished
)
