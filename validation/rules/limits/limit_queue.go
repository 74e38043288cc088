package limits

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var limitQueueRule = validation.Rule{
	ID: "limit-queue", Severity: validation.Error, Limit: limitQueue, JudgesUpdates: true,
	Summary: "Pods would wait in a queue outside a policy's allowedQueues, or in none where it has requireQueue.",
	Remedy:  "Name an allowed queue with muster.dev/queue.",
}

func limitQueue(s *validation.Subject, limits policy.Limits) (errs field.ErrorList) {
	if len(limits.AllowedQueues) == 0 && !limits.RequireQueue {
		return nil
	}
	for _, role := range s.Roles {
		if !role.Ignored {
			errs = append(errs, limitQueueOf(s, role, limits)...)
		}
	}
	said := sets.New[string]() // Most roles share their queue.
	return validation.Selected(errs, func(err *field.Error) bool {
		defer said.Insert(err.Error())
		return !said.Has(err.Error())
	})
}

// Pods may stay in the queue that they were in, or in none.
func limitQueueOf(s *validation.Subject, role *workload.Role, limits policy.Limits) (errs field.ErrorList) {
	queues := s.Queues(role)
	if s.OwnersQueue != "" {
		queues = append(queues, predict.Queue{Name: s.OwnersQueue, Path: workload.NewPath("metadata", "ownerReferences")})
	}
	before, existed := oldQueues(s, role)
	if limits.RequireQueue && !queued(queues) && (!existed || queued(before)) {
		errs = append(errs, unqueued(s, queues, limits))
	}
	for _, queue := range queues {
		wasThere := slices.ContainsFunc(before, func(q predict.Queue) bool { return sameQueue(q, queue) })
		if len(limits.AllowedQueues) > 0 && !slices.Contains(limits.AllowedQueues, queue.Name) && !wasThere {
			errs = append(errs, disallowed(s, queue, limits))
		}
	}
	return errs
}

func oldQueues(s *validation.Subject, role *workload.Role) (queues []predict.Queue, existed bool) {
	if s.Old == nil || s.Old.Role(role.Name) == nil {
		return nil, false
	}
	return s.Old.Queues(s.Old.Role(role.Name)), true
}

func queued(queues []predict.Queue) bool {
	return slices.ContainsFunc(queues, func(q predict.Queue) bool { return q.Standing == predict.Named })
}

// sameQueue goes by the PodGroup where there is one, since that may change between two readings.
func sameQueue(a, b predict.Queue) bool {
	return a.PodGroup != "" && a.PodGroup == b.PodGroup || a.Name != "" && a.Name == b.Name
}

// unqueued points at what the user may have taken for a queue, if anything.
func unqueued(s *validation.Subject, queues []predict.Queue, limits policy.Limits) *field.Error {
	detail := fmt.Sprintf("policy %q requires a queue (limits.requireQueue)", limits.Policy)
	for _, queue := range queues {
		if queue.Standing != predict.Default || queue.PodGroup != "" {
			return field.Forbidden(queue.Path.Field(), detail+whyNoQueue(s, queue))
		}
	}
	if s.Intent.Gang != nil && !*s.Intent.Gang {
		detail += "; without a gang, only Kueue or the scheduler's own key on each template can queue the pods"
	}
	return field.Required(s.AnnotationPath(api.AnnotationQueue).Field(), detail)
}

func whyNoQueue(s *validation.Subject, queue predict.Queue) string {
	if queue.Standing == predict.Possible {
		return "; this holds the pods only in a gang of a scheduler that has queues"
	}
	return explainQueue(s, queue)
}

func disallowed(s *validation.Subject, queue predict.Queue, limits policy.Limits) *field.Error {
	detail := fmt.Sprintf("policy %q allows only these queues: %s (limits.allowedQueues)%s",
		limits.Policy, strings.Join(limits.AllowedQueues, ", "), explainQueue(s, queue))
	if queue.PodGroup != "" || queue.Standing == predict.Default {
		return field.Forbidden(queue.Path.Field(), detail)
	}
	return field.Invalid(queue.Path.Field(), queue.Name, detail)
}

// explainQueue says what the field's value alone does not.
func explainQueue(s *validation.Subject, queue predict.Queue) string {
	switch {
	case queue.Standing == predict.Misplaced:
		return fmt.Sprintf("; move this label to %s, where Kueue queues the workload as a whole", s.Run.Path.Child("labels"))
	case queue.Standing == predict.Unknown:
		return "; " + validation.CannotRead("PodGroup", queue.PodGroup, queue.Err)
	case queue.Standing == predict.Default:
		return fmt.Sprintf("; the pods would wait in the scheduler's default queue, %q", queue.Name)
	case queue.PodGroup != "":
		return fmt.Sprintf("; the PodGroup %q is in the queue %q", queue.PodGroup, queue.Name)
	}
	return ""
}
