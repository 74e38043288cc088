// Package kinds holds one adapter for each built-in kind. Only these know a kind's own types.
package kinds

import "github.com/muster-dev/muster/workload"

// Builtin returns the kinds that Muster supports by itself.
func Builtin() *workload.Registry {
	return workload.NewRegistry(
		jobKind,
		cronJobKind,
		jobSetKind,
		leaderWorkerSetKind,
		mpiJobKind,
		pyTorchJobKind,
		tfJobKind,
		xgBoostJobKind,
		paddleJobKind,
		jaxJobKind,
		mpiJobV1Kind,
		trainJobKind,
		rayClusterKind,
		rayJobKind,
		rayServiceKind,
		volcanoJobKind,
	)
}
