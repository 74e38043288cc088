package sample

import _ "embed" // For the script.

// LaunchScript starts torchrun in 40 lines. It reads NODES, MASTER_ADDR and RUN_NAME.
//
//go:embed launch.sh
var LaunchScript string
