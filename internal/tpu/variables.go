package tpu

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// Variables that libtpu reads.
const (
	EnvWorkerID         = "TPU_WORKER_ID"
	EnvWorkerHostnames  = "TPU_WORKER_HOSTNAMES"
	EnvName             = "TPU_NAME"
	EnvProcessAddresses = "TPU_PROCESS_ADDRESSES"
	EnvProcessPort      = "TPU_PROCESS_PORT"

	EnvNumSlices          = "MEGASCALE_NUM_SLICES"
	EnvSliceID            = "MEGASCALE_SLICE_ID"
	EnvCoordinatorAddress = "MEGASCALE_COORDINATOR_ADDRESS"
	EnvMultislicePort     = "MEGASCALE_PORT"
)

// MaxListLength is the longest that a list of hosts can be. Linux refuses to start a process if one
// NAME=VALUE, with its closing zero, passes 128 KiB.
const MaxListLength = 128<<10 - len(EnvProcessAddresses+"=\x00")

// SetsOwnWorkers says whether the user tells libtpu about its peers, so that Muster does not.
func SetsOwnWorkers(group *workload.Group) bool {
	return slices.ContainsFunc(group.Roles, func(role *workload.Role) bool {
		return slices.ContainsFunc(role.Template.Spec.Containers, func(c corev1.Container) bool { return podspec.Sets(&c, EnvWorkerID, EnvWorkerHostnames) })
	})
}
