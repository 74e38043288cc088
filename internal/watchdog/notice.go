package watchdog

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/words"
)

// The parts of a message are cut apart, so that a long one cannot push out the remedy. All are in bytes.
const (
	longestMessage  = 1024
	longestSummary  = 240
	longestEvidence = 240
	longestRemedy   = 280
	longestHolding  = 100
)

// notice is one Event.
type notice struct {
	// name is empty until the Event has been written.
	name                   string
	reason, cause, message string
	first, last            time.Time
	count                  int32
}

func newNotice(reason, cause string, now time.Time, sentences ...string) *notice {
	message := strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
	return &notice{reason: reason, cause: cause, message: words.Cut(message, longestMessage), first: now, last: now, count: 1}
}

func (n notice) renewed(now time.Time) *notice {
	n.last, n.count = now, n.count+1
	return &n
}

func stuckNotice(report *diagnosis.Report, stuckFor time.Duration, rehearsal string, now time.Time) *notice {
	cause, lead := report.Stuck(), "Stuck for "+duration.HumanDuration(stuckFor)
	if len(report.Held) > 0 {
		lead += ", holding " + text(report.Held.String(), longestHolding)
	}
	return newNotice(diagnosis.EventStuck, cause.ID, now, lead+".", describe(cause), remedy(cause), rehearsal)
}

func unstuckNotice(cause string, state diagnosis.State, now time.Time) *notice {
	verb := "is"
	if state == diagnosis.StateSucceeded || state == diagnosis.StateFailed {
		verb = "has"
	}
	return newNotice(diagnosis.EventUnstuck, cause, now, fmt.Sprintf("No longer stuck by %s: it %s %s.", text(cause, longestHolding), verb, state))
}

func suspendedNotice(cause *diagnosis.Cause, held diagnosis.Accelerators, policy string, now time.Time) *notice {
	lead := fmt.Sprintf("Suspended by the policy %q, to give back %s.", policy, text(held.String(), longestHolding))
	return newNotice(diagnosis.EventSuspended, cause.ID, now, lead, describe(cause), remedy(cause), "Then resume it, or create it again.")
}

// describe gives a cause as "muster explain" does, with the first of its evidence.
func describe(cause *diagnosis.Cause) string {
	description := text(cause.Summary, longestSummary) + " [" + cause.ID + "]."
	if len(cause.Evidence) > 0 {
		description += " " + strings.TrimSuffix(text(cause.Evidence[0], longestEvidence), ".") + "."
	}
	return description
}

func remedy(cause *diagnosis.Cause) string {
	return "Fix: " + text(cause.Remedy, longestRemedy)
}

// text makes one short line of what may come from a container or from another's Event.
func text(written string, longest int) string {
	return words.Cut(words.Printable(strings.Join(strings.Fields(written), " ")), longest)
}
