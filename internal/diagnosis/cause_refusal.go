package diagnosis

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// A refused child leaves no status anywhere. The API server's answer survives only in an event.
var (
	refusalReason = regexp.MustCompile(`Failed(To)?Create|CreationFailed|Validation|^Invalid\w+(Spec|Metadata)$|ErrResourceExists`)
	// orderlyRefusal is how exclusive placement makes a group's other pods wait for the first.
	orderlyRefusal = regexp.MustCompile(`expected, transient error|follower pod node selector`)

	quotaRefusal    = regexp.MustCompile(`(?:exceeded quota|failed quota|insufficient quota to consume|status unknown for quota): ([^,: ]+)`)
	securityRefusal = regexp.MustCompile(`violates PodSecurity "([^"]+)"`)
	accountRefusal  = regexp.MustCompile(`serviceaccount "([^"]+)" not found`)
	webhookRefusal  = regexp.MustCompile(`admission webhook "([^"]+)" denied`)
	webhookFailure  = regexp.MustCompile(`failed calling webhook "([^"]+)"`)
	policyRefusal   = regexp.MustCompile(`ValidatingAdmissionPolicy '([^']+)'`)
)

// findRefusals finds children that the API server will not create. What the cluster's state shows
// comes first, since events expire.
func findRefusals(s *subject) []Cause {
	if len(s.short()) == 0 {
		return nil
	}
	causes := slices.Concat(s.missingAccounts(), s.exhaustedQuotas())
	for _, event := range s.refusals() {
		if !rejectsSpec(event) {
			causes = append(causes, s.refusal(event))
		}
	}
	return fold(causes)
}

// findRefusedRuns finds a kind that makes runs, and has failed to make one since its latest.
func findRefusedRuns(s *subject) []Cause {
	if s.Workload.Kind.RunKind() == nil {
		return nil
	}
	warnings := filter(s.warnings(s.Workload.Meta.UID), isRefusal)
	if len(warnings) == 0 || s.Run != nil && !lastSeen(warnings[0]).After(s.Run.Meta.CreationTimestamp.Time) {
		return nil
	}
	if rejectsSpec(warnings[0]) {
		return []Cause{{ID: invalidSpec, Summary: "Its runs are rejected", Evidence: quoteEvent(warnings[0]), Remedy: mendSpec}}
	}
	return []Cause{s.refusal(warnings[0])}
}

// refusals returns the latest refusal of each object that still lacks a child.
func (s *subject) refusals() (refusals []*corev1.Event) {
	short := s.short()
	for uid := range s.family {
		events := filter(s.warnings(uid), isRefusal)
		if len(events) > 0 && slices.ContainsFunc(short, func(set *podSet) bool { return s.stands(events[0], set) }) {
			refusals = append(refusals, events[0])
		}
	}
	slices.SortFunc(refusals, newestFirst)
	return refusals
}

// stands tells a refusal that could explain a pod set's missing pods from one that has been overcome.
func (s *subject) stands(refusal *corev1.Event, set *podSet) bool {
	if slices.ContainsFunc(set.pods, func(p *pod) bool { return p.CreationTimestamp.Sub(lastSeen(refusal)) > patience }) {
		return false
	}
	about := refusal.InvolvedObject
	if about.UID == s.w.Meta.UID || about.UID == s.w.Maker().Meta.UID {
		return set.job == nil
	}
	return about.Name == set.maker.Name || about.Name == set.replica.name
}

func isRefusal(event *corev1.Event) bool {
	return (refusalReason.MatchString(event.Reason) || strings.Contains(event.Message, "created failed")) && !orderlyRefusal.MatchString(event.Message)
}

func (s *subject) refusal(event *corev1.Event) Cause {
	cause := s.readRefusal(event.Message)
	cause.Evidence = quoteEvent(event)
	return cause
}

func (s *subject) readRefusal(message string) Cause {
	if name := capture(quotaRefusal, message); name != "" {
		return s.quotaCause(name)
	}
	if name := capture(accountRefusal, message); name != "" {
		return s.accountCause(name)
	}
	if level := capture(securityRefusal, message); level != "" {
		return Cause{
			ID: "pod-security", Summary: fmt.Sprintf("Pod Security refuses its pods: the namespace enforces %q", level),
			Remedy: "Change the pod template as the message says, or use a namespace that allows more.",
		}
	}
	if name := capture(webhookRefusal, message) + capture(policyRefusal, message); name != "" {
		return Cause{
			ID: "admission-denied", Summary: fmt.Sprintf("The admission check %q refuses what the controller creates", name),
			Remedy: "Change the workload as the message says, or ask whoever runs that webhook or policy.",
		}
	}
	if name := capture(webhookFailure, message); name != "" {
		return Cause{
			ID: "webhook-down", Summary: fmt.Sprintf("The admission webhook %q does not answer", name),
			Remedy: "Ask whoever runs it to bring it back. The controller will try again.",
		}
	}
	return Cause{ID: "create-failed", Summary: "The controller cannot create one of its children", Remedy: "Mend what the message names. The controller will try again."}
}

func (s *subject) missingAccounts() (causes []Cause) {
	for _, missing := range s.Missing {
		if missing.Resource == serviceAccounts {
			cause := s.accountCause(missing.Name)
			cause.Evidence = []string{"The pod template names it in serviceAccountName."}
			causes = append(causes, cause)
		}
	}
	return causes
}

func (s *subject) accountCause(name string) Cause {
	return Cause{
		ID: "missing-service-account", Summary: fmt.Sprintf("The service account %q does not exist, so no pod can be created", name),
		Remedy: "Correct the name, or create it: " + s.kubectl("create serviceaccount "+name),
	}
}

// capture returns the pattern's first group, or nothing if it does not match.
func capture(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
