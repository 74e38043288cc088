package diagnosis

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

func indexEvents(events []corev1.Event) map[types.UID][]*corev1.Event {
	index := map[types.UID][]*corev1.Event{}
	for i := range events {
		if uid := events[i].InvolvedObject.UID; !IsVerdict(&events[i]) {
			index[uid] = append(index[uid], &events[i])
		}
	}
	for _, list := range index {
		slices.SortFunc(list, newestFirst)
	}
	return index
}

// newestFirst breaks a tie by name, which ends in the time in nanoseconds.
func newestFirst(a, b *corev1.Event) int {
	return cmp.Or(lastSeen(b).Compare(lastSeen(a)), cmp.Compare(b.Name, a.Name))
}

// lastSeen covers both event APIs, which keep the time in different fields.
func lastSeen(event *corev1.Event) time.Time {
	times := []time.Time{event.CreationTimestamp.Time, event.LastTimestamp.Time, event.EventTime.Time}
	if event.Series != nil {
		times = append(times, event.Series.LastObservedTime.Time)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// latestEvent returns an object's newest event with any of the reasons, or nil.
func (s *subject) latestEvent(uid types.UID, reasons ...string) *corev1.Event {
	for _, event := range s.events[uid] {
		if slices.Contains(reasons, event.Reason) {
			return event
		}
	}
	return nil
}

// warnings returns the warnings about the objects, newest first.
func (s *subject) warnings(uids ...types.UID) (warnings []*corev1.Event) {
	for _, uid := range uids {
		warnings = append(warnings, filter(s.events[uid], func(e *corev1.Event) bool { return e.Type == corev1.EventTypeWarning })...)
	}
	slices.SortFunc(warnings, newestFirst)
	return warnings
}

// quoteEvent returns no line for a nil event.
func quoteEvent(event *corev1.Event) []string {
	if event == nil {
		return nil
	}
	return quote(event.InvolvedObject.Kind+" "+event.InvolvedObject.Name, event.Message)
}
