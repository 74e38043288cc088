package diagnosis

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/workload"
)

// Some controllers give every failure the same reason, and tell them apart only in the message.
var (
	deadlineEnding = regexp.MustCompile(`DeadlineExceeded|longer than specified deadline`)
	backoffEnding  = regexp.MustCompile(`BackoffLimitExceeded|specified backoff limit`)
	restartReason  = regexp.MustCompile(`^(Recreate|Restart)|Restarting$`)
)

// endings returns the controllers' own words for a failure: the workload's, then its children's.
func (s *subject) endings() []string {
	endings := ending(s.w, "")
	for _, name := range slices.Sorted(maps.Keys(s.jobs)) {
		endings = append(endings, ending(s.jobs[name], s.jobs[name].Kind.Kind+" "+name+": ")...)
	}
	return endings
}

func ending(w *workload.Workload, prefix string) []string {
	for _, c := range slices.Backward(w.Status.Conditions) {
		if c.Status == metav1.ConditionTrue && strings.HasPrefix(c.Type, "Fail") {
			return quote(prefix+cmp.Or(c.Reason, c.Type), cmp.Or(c.Message, "no message"))
		}
	}
	return nil
}

func findDeadline(s *subject) []Cause {
	endings := filter(s.endings(), deadlineEnding.MatchString)
	if len(endings) == 0 {
		return nil
	}
	return []Cause{{
		ID: deadline, Summary: "It passed its deadline", Evidence: endings[:1],
		Remedy: "Raise " + fieldName(s.w.Fields.Deadline, "activeDeadlineSeconds") + ". Time spent waiting for nodes counts too.",
	}}
}

// findRetryLimit says why the controller gave up, unless that was a deadline.
func findRetryLimit(s *subject) []Cause {
	endings := s.endings()
	if slices.ContainsFunc(endings, deadlineEnding.MatchString) {
		return nil
	}
	cause := Cause{ID: "failed", Summary: "Its controller gave up", Evidence: endings[:min(len(endings), 1)], Remedy: "Mend the failure, and create the workload again."}
	if backoffs := filter(endings, backoffEnding.MatchString); len(backoffs) > 0 {
		cause.ID, cause.Summary, cause.Evidence = "backoff-limit", "It reached its back-off limit", slices.Compact([]string{endings[0], backoffs[0]})
		cause.Remedy = "Mend the failure, or raise " + fieldName(s.w.Fields.BackoffLimit, "backoffLimit") + " to allow more retries."
	}
	if s.Pods.Read && len(s.standingFailures()) == 0 {
		cause.Evidence = append(cause.Evidence, "The pods that failed are gone, so which was first is not known.")
	}
	return []Cause{cause}
}

// fieldName gives the whole path where there is only one.
func fieldName(fields []workload.Field, name string) string {
	if len(fields) == 1 {
		return fields[0].Path.String()
	}
	return name
}

// findRestarts finds a controller that recreates whole groups, and with them the evidence.
func findRestarts(s *subject) []Cause {
	event := s.recentRestart()
	if event == nil {
		return nil
	}
	return []Cause{{
		ID: "restarting", Summary: "Its controller restarted it after a failure", Evidence: quote(event.Reason, event.Message),
		Remedy: "If it goes on, follow the log of the pod that fails: a restart deletes the pod and its log.",
	}}
}

func (s *subject) recentRestart() *corev1.Event {
	const recent = 10 * time.Minute
	for _, event := range s.events[s.w.Meta.UID] {
		if restartReason.MatchString(event.Reason) && s.Now.Sub(lastSeen(event)) <= recent {
			return event
		}
	}
	return nil
}
