package main

import (
	"fmt"
	"math"
	"slices"
)

// A target is a bound on a value that is worked out from medians.
type target struct {
	what     string
	measured float64
	relation relation
	bound    float64
	unit     string
}

type relation string

const (
	atMost  relation = "at most"
	under   relation = "under"
	atLeast relation = "at least"
)

const times, mib = "×", " MiB"

func (t target) met() bool {
	switch t.relation {
	case atMost:
		return t.measured <= t.bound
	case under:
		return t.measured < t.bound
	default:
		return t.measured >= t.bound
	}
}

// ratio divides one side's median by another's.
func (all figures) ratio(table, row, column, other string) float64 {
	return all.median(table, row, column) / all.median(table, row, other)
}

// workloadCPU is what a side spends on defaulting and validating a typical workload.
func (all figures) workloadCPU(side string) float64 {
	return all.median(cpuTable, typicalDefault, side) + all.median(cpuTable, typicalValidation, side)
}

func targets(all figures) []target {
	list := []target{
		{"CPU for a typical validation, against the floor", all.ratio(cpuTable, typicalValidation, muster, floor), atMost, 1.75, times},
		{"The same with a launch script of 40 lines", all.ratio(cpuTable, scriptValidation, muster, floor), atMost, 1.75, times},
		{"CPU for a typical defaulting, against the floor", all.ratio(cpuTable, typicalDefault, muster, floor), atMost, 1.75, times},
		{"The same with that script", all.ratio(cpuTable, scriptDefault, muster, floor), atMost, 1.75, times},
		{"CPU for defaulting an update, against the floor", all.ratio(cpuTable, updateDefault, muster, floor), atMost, 2, times},
		{"CPU for a JobSet's pod, against the floor", all.ratio(cpuTable, jobSetPod, muster, floor), atMost, 1.15, times},
		{"CPU for a LeaderWorkerSet's pod, against the floor", all.ratio(cpuTable, lwsPod, muster, floor), atMost, 1.15, times},
		{"CPU for that pod, against LWS's pod webhook", all.ratio(cpuTable, lwsPod, muster, lwsOwn), atMost, 1, times},
	}
	for _, engine := range []string{gatekeeper, kyverno} {
		list = append(list,
			target{engine + "'s CPU for a workload, against Muster's", all.workloadCPU(engine) / all.workloadCPU(muster), atLeast, 12, times},
			target{"p99 at the same rate, against " + engine, all.ratio(latencyTable, p99Row, muster, engine), under, 1, times},
			target{"Idle memory, against " + engine, all.ratio(residentTable, idleRow, muster, engine), under, 0.5, times},
		)
	}
	withPods := max(all.median(memoryTable, podsRow, grownColumn), all.median(memoryTable, podsRow, restartedColumn))
	list = append(list,
		target{"Kyverno's CPU for ten rules, against Muster's with them as validations", all.ratio(validationsTable, typicalValidation, kyverno, withValidations), atLeast, 5, times},
		target{"Memory with 10,000 managed pods and 5,000 nodes", withPods, atMost, 128, mib},
		target{
			"Memory with 50,000 other pods as well, against that",
			all.median(memoryTable, othersRow, restartedColumn) / all.median(memoryTable, podsRow, restartedColumn), atMost, 1.1, times,
		},
		target{"Time to a JobSet's 2,000th pod, against Muster off", all.ratio(stockRolloutTable, elapsedRow, onColumn, offColumn), atMost, 1.1, times},
		target{"The same with the request rate raised 25-fold", all.ratio(rolloutTable, elapsedRow, onColumn, offColumn), atMost, 1.3, times},
		target{"Rate of `check`, against kubeconform", all.ratio(checkTable, rateRow, muster, kubeconform), atLeast, 1, times},
		target{"Peak memory of `check`, against kubeconform", all.ratio(checkTable, checkPeakRow, muster, kubeconform), atMost, 1.5, times},
		target{"Time of `status -A` for 1,000 workloads, against kubectl for their pods", all.ratio(listingTable, listingRow, statusColumn, kubectlColumn), atMost, 2, times},
		target{"Peak memory with those, of which 200 are stuck", all.median(watchdogTable, afterRow, mostColumn), atMost, 128, mib},
	)
	for _, row := range []string{containersRow, envRow, rolesRow, documentsRow, policiesRow, gangRow} {
		one, ten := factors[0], factors[1]
		list = append(list,
			target{"Ten times " + row + ": CPU", all.ratio(scalingTable, row, ten.cpuColumn(), one.cpuColumn()), atMost, 12, times},
			target{"Ten times " + row + ": memory", all.ratio(scalingTable, row, ten.memoryColumn(), one.memoryColumn()), atMost, 12, times},
		)
	}
	return slices.DeleteFunc(list, func(t target) bool { return math.IsNaN(t.measured) })
}

func targetTable(all figures) string {
	rows := [][]string{{"Measure", "Target", "Measured", "Result"}}
	for _, t := range targets(all) {
		verdict := "**missed**"
		if t.met() {
			verdict = "met"
		}
		rows = append(rows, []string{t.what, fmt.Sprintf("%s %g%s", t.relation, t.bound, t.unit), number(t.measured) + t.unit, verdict})
	}
	return markdown(rows)
}
