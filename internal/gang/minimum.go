package gang

import (
	"github.com/muster-dev/muster/workload"
)

// Minimum returns how many pods are enough for a gang of a workload to start, or zero if it takes all.
// Asked is what muster.dev/min-available says, or zero. The result may be above the pods that there are.
func Minimum(w *workload.Workload, asked int32) int64 {
	switch {
	case asked > 0:
		return int64(asked)
	case statesMinimum(w):
		return int64(*w.Scheduling.MinAvailable)
	}
	if elastic := w.ElasticRange(); elastic != nil {
		return max(elastic.Min, 1)
	}
	return 0
}

func statesMinimum(w *workload.Workload) bool {
	return w.Scheduling != nil && w.Scheduling.MinAvailable != nil && *w.Scheduling.MinAvailable > 0
}
