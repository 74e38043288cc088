package kinds

import (
	"cmp"
	"regexp"

	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
)

var horovodMinimum = regexp.MustCompile(`--min-(?:np|num-proc)[= ]["']?(\d+)`)

// elasticPolicy takes a missing bound from the other, and both from the number of workers.
func elasticPolicy(w *workload.Workload, least, most *int32) *workload.Elastic {
	path := specPath.Child("elasticPolicy")
	elastic := &workload.Elastic{Path: path, MinPath: path.Child("minReplicas"), MaxPath: path.Child("maxReplicas")}
	switch {
	case least == nil && most == nil:
		worker := w.Role("worker")
		if worker == nil || worker.Pods == 0 {
			return nil
		}
		return &workload.Elastic{Min: worker.Pods, Max: worker.Pods, Path: path, MinPath: path, MaxPath: path}
	case least == nil:
		elastic.MinPath = elastic.MaxPath
	case most == nil:
		elastic.MaxPath = elastic.MinPath
	}
	elastic.Min, elastic.Max = int64(*cmp.Or(least, most)), int64(*cmp.Or(most, least))
	return elastic
}

// elasticHorovod returns the range of a launcher that runs Elastic Horovod, or nil. Horovod counts slots.
func elasticHorovod(w *workload.Workload, slotsPerWorker *int32) *workload.Elastic {
	processes, slots := workload.LaunchSetting(w, horovodMinimum), int64(max(ptr.Deref(slotsPerWorker, 1), 1))
	if processes == 0 {
		return nil
	}
	return &workload.Elastic{Min: 1 + (processes+slots-1)/slots}
}
