package limits

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
)

var limitQueueRule = validation.Rule{
	ID: "limit-queue", Severity: validation.Error, Limit: limitQueue, JudgesUpdates: true,
	Summary: "The workload names a queue outside a policy's allowedQueues, or none where it has requireQueue.",
	Remedy:  "Name an allowed queue with muster.dev/queue.",
}

func limitQueue(s *validation.Subject, limits policy.Limits) field.ErrorList {
	if len(limits.AllowedQueues) == 0 && !limits.RequireQueue {
		return nil
	}
	queues := s.Queues()
	var before []predict.Queue
	if s.Old != nil {
		before = s.Old.Queues()
	}
	if limits.RequireQueue && len(queues) == 0 && (s.Old == nil || len(before) > 0) {
		return field.ErrorList{field.Required(s.AnnotationPath(api.AnnotationQueue).Field(), fmt.Sprintf("policy %q requires a queue", limits.Policy))}
	}
	var errs field.ErrorList
	for _, queue := range queues {
		wasNamed := slices.ContainsFunc(before, func(q predict.Queue) bool { return q.Name == queue.Name })
		if len(limits.AllowedQueues) > 0 && !slices.Contains(limits.AllowedQueues, queue.Name) && !wasNamed {
			errs = append(errs, field.Invalid(queue.Path.Field(), queue.Name,
				fmt.Sprintf("policy %q allows only these queues: %s", limits.Policy, strings.Join(limits.AllowedQueues, ", "))))
		}
	}
	return errs
}
