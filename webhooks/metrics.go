package webhooks

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var (
	admissions = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "muster_admissions_total",
		Help: "Admission requests, by verdict: allowed, denied, would-deny (in Warn or Audit mode) or error.",
	}, []string{"webhook", "kind", "verdict"})
	findings = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "muster_findings_total",
		Help: "Findings at admission, by severity: error, warning or waived (an error in Warn or Audit mode, or under an exception).",
	}, []string{"rule", "severity"})
	duration = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
		Name:    "muster_admission_duration_seconds",
		Help:    "Time taken to decide on an admission request.",
		Buckets: prometheus.ExponentialBuckets(0.0001, 4, 9),
	}, []string{"webhook"})
)

func observe(webhook, kind string, a answer, err error, took time.Duration) {
	verdict := "allowed"
	switch {
	case err != nil:
		verdict = "error"
	case a.denies():
		verdict = "denied"
	case slices.ContainsFunc(a.findings, func(f validation.Finding) bool { return f.Waived != "" }):
		verdict = "would-deny"
	}
	admissions.WithLabelValues(webhook, kind, verdict).Inc()
	duration.WithLabelValues(webhook).Observe(took.Seconds())
	for _, f := range a.findings {
		severity := string(f.Severity)
		if f.Waived != "" || f.Exception != nil {
			severity = "waived"
		}
		if f.Rule != "" {
			findings.WithLabelValues(f.Rule, severity).Inc()
		}
	}
}

// kindLabel keeps the label bounded, since the caller chooses what a request says.
func kindLabel(kinds *workload.Registry, req request) string {
	if req.Kind == podKind || req.Kind == policyKind {
		return req.Kind.Kind
	}
	if kind := kindOf(kinds, req); kind != nil {
		return kind.DisplayName()
	}
	if kind := kinds.ChildKind(schema.GroupVersionResource(req.Resource)); kind != nil {
		return kind.DisplayName()
	}
	return "other"
}
