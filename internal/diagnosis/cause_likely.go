package diagnosis

import (
	"slices"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
)

// symptomsOf holds the causes that say what is seen, and not why.
var symptomsOf = map[string]validation.Symptoms{
	"not-ready": validation.NotReady, "init-running": validation.NotReady, deadline: validation.RunsOn | validation.NotReady,
	"crash-loop": validation.Crashes, "container-failed": validation.Crashes, "container-setup": validation.Crashes, "pod-failed": validation.Crashes,
	"backoff-limit": validation.Crashes, "restarting": validation.Crashes,
	"mount-failed": validation.Unmounted, "no-node-volume": validation.Unmounted,
}

// withLikelyFaults puts what the rules find in the manifest ahead of the first cause that it may explain. That the
// workload runs is all that shows of a hang.
func (s *subject) withLikelyFaults(causes []Cause) []Cause {
	var seen validation.Symptoms
	at := len(causes)
	for i, cause := range causes {
		if symptoms := symptomsOf[cause.ID]; symptoms != 0 {
			seen, at = seen|symptoms, min(at, i)
		}
	}
	summary := "A fault in the manifest is the likely cause"
	if s.state == StateRunning {
		seen, summary = validation.RunsOn, "It runs, but a fault in the manifest is likely to keep it from getting anywhere, or from ending"
	}
	findings := s.likelyFaults(seen)
	if len(findings) == 0 {
		return causes
	}
	var evidence []string
	for _, finding := range findings {
		evidence = append(evidence, finding.String())
	}
	return slices.Insert(causes, at, Cause{
		ID: "likely-fault", Summary: summary, Evidence: fewOf(evidence, "findings"), Remedy: s.Rules.Named(findings[0].Rule).Remedy + " " + mendSpec,
	})
}

// likelyFaults runs the rules with those symptoms on the live object.
func (s *subject) likelyFaults(seen validation.Symptoms) []validation.Finding {
	if seen == 0 {
		return nil
	}
	given := facts.Given{Objects: facts.Objects{}}
	for i := range s.Claims.Items {
		given.Objects[podspec.Reference{Kind: podspec.Claim, Name: s.Claims.Items[i].Name}] = facts.OfClaim(&s.Claims.Items[i])
	}
	return s.Rules.Showing(seen).CheckTraced(validation.Input{Workload: s.w, Policies: s.Policies.OnlySeverities(), Given: given})
}

// mayShowFaults says whether a policy could have a say in a likely fault.
func (s *subject) mayShowFaults() bool {
	return s.state != StateSucceeded && len(s.likelyFaults(validation.Hangs)) > 0
}

// lacksClaim says that a pod with a node waits for a claim's volume.
func (s *subject) lacksClaim(p *pod) bool {
	event := s.setupFailure(p)
	return event != nil && slices.Contains(mountFailures, event.Reason) && len(claimsOf(p)) > 0
}
