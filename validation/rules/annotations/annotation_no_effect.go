package annotations

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

var annotationNoEffectRule = validation.Rule{
	ID: "annotation-no-effect", Severity: validation.Warning, Check: checkIdleAnnotations,
	Summary: "A muster.dev annotation does nothing, because another setting wins or one that it needs is missing.",
	Remedy:  "Remove the annotation, or the setting that the message names.",
}

func checkIdleAnnotations(s *validation.Subject) field.ErrorList {
	if !intent.Stated(s.Model()) {
		return nil
	}
	var errs field.ErrorList
	idle := func(key, why string) {
		if _, path, found := s.Annotation(key); found && why != "" {
			errs = append(errs, field.Forbidden(path.Field(), "has no effect: "+why))
		}
	}
	if s.Record() == nil {
		if s.Old != nil {
			for _, key := range changedAnnotations(s) {
				idle(key, "Muster changes no workload that was created without it")
			}
		}
		return errs
	}
	if s.OwnRendezvous {
		idle(api.AnnotationStart, "the workers of a "+s.Kind.DisplayName()+" wait for their head by themselves")
		idle(api.AnnotationFramework, "the pods of a "+s.Kind.DisplayName()+" join a cluster, which starts the processes")
	}
	idle(api.AnnotationStart, contradiction(s.Fields.LeaderReady))
	idle(api.AnnotationRestart, contradiction(s.Fields.RestartGroup))
	idle(api.AnnotationMaxRestarts, idleMaxRestarts(s))
	idle(api.AnnotationQueue, idleQueue(s))
	switch gangOff := s.Intent.Gang != nil && !*s.Intent.Gang; {
	case s.OwnBackend() != "":
		minimum := s.Scheduling.Path.Child("minAvailable").String()
		idle(api.AnnotationStart, "the controller's own gang would wait for the pods that are held back")
		if gangOff {
			idle(api.AnnotationGang, "the controller makes a gang itself; set "+minimum+" to 1")
		} else if s.Intent.MinAvailable > 0 && s.Intent.MinAvailable != *s.Scheduling.MinAvailable {
			idle(api.AnnotationMinAvailable, minimum+" is set")
		}
	case gangOff:
		idle(api.AnnotationMinAvailable, api.AnnotationGang+" is false")
	}
	if slices.ContainsFunc(s.Groups, peers.PlacedByOthers) {
		const why = "an annotation of the controller, Kueue or the TPU platform places these pods"
		idle(api.AnnotationSameTopology, why)
		idle(api.AnnotationExclusiveTopology, why)
	}
	return errs
}

func contradiction(assignments []workload.Assignment) string {
	for _, a := range assignments {
		if a.Contradicted {
			return a.Path.String() + " is not " + string(a.Value)
		}
	}
	return ""
}

func idleMaxRestarts(s *validation.Subject) string {
	limit := s.Fields.MaxRestarts
	switch {
	case s.Intent.MaxRestarts == nil:
	case limit == nil && len(s.Fields.RestartGroup) > 0:
		return "a " + s.Kind.DisplayName() + " recreates its groups without limit"
	case limit != nil && (limit.Value == nil && *s.Intent.MaxRestarts != 0 || limit.Value != nil && *limit.Value != int64(*s.Intent.MaxRestarts)):
		return limit.Path.String() + " is set"
	}
	return ""
}

func idleQueue(s *validation.Subject) string {
	if s.Intent.Queue == "" {
		return ""
	}
	var queues []predict.Queue
	for _, role := range s.Roles {
		queues = append(queues, s.Queues(role)...)
	}
	queues = slices.DeleteFunc(queues, func(q predict.Queue) bool {
		return q.Standing != predict.Named && q.Standing != predict.Possible && q.Name != s.Intent.Queue
	})
	switch {
	case len(queues) == 0:
		return "the queue is the gang scheduler's, and this workload gets no gang"
	case !slices.ContainsFunc(queues, func(q predict.Queue) bool { return q.Name == s.Intent.Queue }):
		return queues[0].Path.String() + " names another queue"
	}
	return ""
}
