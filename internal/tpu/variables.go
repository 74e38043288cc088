package tpu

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
