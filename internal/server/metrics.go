package server

import (
	"errors"
	"runtime"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/muster-dev/muster/certs"
	"github.com/muster-dev/muster/internal/version"
)

func registerMetrics(registry prometheus.Registerer, store *certs.Store, c *candidate) error {
	build := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name:        "muster_build_info",
		Help:        "Always 1; the labels name the build.",
		ConstLabels: prometheus.Labels{"version": version.String(), "go_version": runtime.Version()},
	}, func() float64 { return 1 })

	expiry := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "muster_certificate_expiry_timestamp_seconds",
		Help: "When the serving certificate expires, in Unix time; 0 while there is none.",
	}, func() float64 { return float64(max(0, store.Expiry().Unix())) })

	leader := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "muster_leader",
		Help: "1 on the replica that runs the reconciler, 0 on the others.",
	}, func() float64 {
		if c.leading.Load() {
			return 1
		}
		return 0
	})
	return errors.Join(registry.Register(build), registry.Register(expiry), registry.Register(leader))
}
