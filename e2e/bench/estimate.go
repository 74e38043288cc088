package main

import (
	"fmt"
	"math"
)

const (
	// The largest job has one pod on each node.
	estimatedNodes = 65_000
	// busiestReplica is the share of one core that a replica is planned to use.
	busiestReplica = 0.5
)

// estimateTable extends the measured costs, in a straight line, to the restart of the largest job.
func estimateTable(all figures) string {
	// A limit has to hold at the worst moment.
	worst := func(row string) float64 {
		return max(all.median(memoryTable, row, grownColumn), all.median(memoryTable, row, peakColumn))
	}
	perNode := max(0, worst(nodesRow)-worst(emptyRow)) / (fleetNodes - usualNodes)
	perPod := (worst(podsRow) - worst(nodesRow)) / managedPods
	follower := worst(emptyRow) + estimatedNodes*perNode

	admission := all.median(cpuTable, jobSetPod, muster) / 1e6
	whole := all.median(rolloutTable, musterCPURow, onColumn) / (rolloutJobs * rolloutJobSize)
	apiServer := all.median(rolloutTable, serverCPURow, onColumn) / (rolloutJobs * rolloutJobSize)
	if math.IsNaN(perPod + admission + whole) {
		return "The estimate needs `-measure cpu,rollout,memory`.\n"
	}

	rows := [][]string{
		{"", "For each, measured", "For 65,000"},
		{"CPU to admit a pod, under load", number(admission*1e3) + " ms", number(admission*estimatedNodes) + " s"},
		{"CPU to admit, cache and reconcile a pod, in the rollout", number(whole*1e3) + " ms", number(whole*estimatedNodes) + " s"},
		{"CPU of the API server for a pod, in the rollout", number(apiServer*1e3) + " ms", number(apiServer*estimatedNodes) + " s"},
		{"Memory of any replica, by nodes", number(perNode*1024) + " KiB", number(follower) + mib},
		{"Memory of the leader, by pods", number(perPod*1024) + " KiB", number(follower+estimatedNodes*perPod) + mib},
		{"The same, while the old pods still exist", "", number(follower+2*estimatedNodes*perPod) + mib},
	}
	rates := [][]string{{"Pods created a second", "The restart takes", "Muster's cores", "The API servers' cores", "Replicas"}}
	for _, rate := range []float64{100, 500, 2000} {
		rates = append(rates, []string{
			number(rate), number(estimatedNodes/rate) + " s", number(rate * whole), number(rate * apiServer),
			fmt.Sprint(math.Ceil(rate*admission/busiestReplica) + 1),
		})
	}
	return markdown(rows) + "\n" + markdown(rates)
}
