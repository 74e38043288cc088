package watchdog

import (
	"github.com/prometheus/client_golang/prometheus"
)

var (
	workloadsGauge = prometheus.NewDesc("muster_workloads",
		"Managed workloads, on the leader. The cause is empty unless they have been stuck for their policy's period.", []string{"kind", "state", "cause"}, nil)
	acceleratorsGauge = prometheus.NewDesc("muster_stuck_accelerators",
		"Accelerators that those stuck workloads hold, on the leader.", []string{"namespace", "resource", "cause"}, nil)
)

// gauges counts at each scrape, so that no series outlives its workloads.
type gauges struct{ *Watchdog }

func (gauges) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- workloadsGauge
	descriptions <- acceleratorsGauge
}

func (g gauges) Collect(samples chan<- prometheus.Metric) {
	for at, value := range g.count() {
		samples <- prometheus.MustNewConstMetric(at.gauge, prometheus.GaugeValue, float64(value), at.labels[:]...)
	}
}

type series struct {
	gauge  *prometheus.Desc
	labels [3]string
}

func (g gauges) count() map[series]int64 {
	g.mu.Lock()
	defer g.mu.Unlock()
	counts := map[series]int64{}
	for _, e := range g.entries {
		if _, _, enabled := g.policies.Cached(e.Namespace); !enabled {
			continue
		}
		state, cause := e.State, ""
		if e.inDoubt() && e.state != "" && (e.version == e.Version || e.stuck != nil || e.unmanaged) {
			state = e.state // A diagnosis knows better than a cache.
		}
		if e.stuck != nil && (e.inDoubt() || e.crashed) {
			state, cause = e.state, e.stuck.cause
			for name, held := range e.stuck.held {
				counts[series{acceleratorsGauge, [3]string{e.Namespace, string(name), cause}}] += held
			}
		}
		counts[series{workloadsGauge, [3]string{e.Kind.DisplayName(), string(state), cause}}]++
	}
	return counts
}
