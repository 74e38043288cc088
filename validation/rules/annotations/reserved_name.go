package annotations

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

var reservedNameRule = validation.Rule{
	ID: "reserved-name", Severity: validation.Error, Check: checkReservedNames,
	Summary: "A muster.dev label or annotation is where only Muster writes, or where nothing reads it.",
	Remedy:  "Put Muster's annotations in the workload's own metadata, and leave its labels to it.",
}

func checkReservedNames(s *validation.Subject) field.ErrorList {
	places := s.Metadatas()
	readsAnnotations := len(places)
	for _, role := range s.Roles {
		places = append(places, workload.Metadata{ObjectMeta: &role.Template.ObjectMeta, Path: role.TemplatePath.Child("metadata")})
		if role.Job != nil && role.Job.Metadata.ObjectMeta != nil {
			places = append(places, role.Job.Metadata)
		}
	}
	var errs field.ErrorList
	for i, place := range places {
		errs = append(errs, reservedLabels(place)...)
		if i >= readsAnnotations {
			errs = append(errs, misplacedAnnotations(place)...)
		}
		// Admission writes every plan but one that an update brings to a workload which has none.
		if _, found := place.Annotations[api.AnnotationPlan]; found && broughtPlan(s, place) {
			errs = append(errs, field.Forbidden(place.Path.Child("annotations").Key(api.AnnotationPlan).Field(), "only Muster writes this, when a workload is created; remove it"))
		}
	}
	return errs
}

// broughtPlan says whether an update adds or changes a plan in a workload that Muster did not plan.
func broughtPlan(s *validation.Subject, place workload.Metadata) bool {
	if s.Old == nil || s.Old.Record() != nil {
		return false
	}
	same := func(annotations map[string]string) bool {
		return annotations[api.AnnotationPlan] == place.Annotations[api.AnnotationPlan]
	}
	return !same(s.Old.Meta.Annotations) && !slices.ContainsFunc(s.Old.Roles, func(role *workload.Role) bool { return same(role.Template.Annotations) })
}

func reservedLabels(place workload.Metadata) (errs field.ErrorList) {
	for _, key := range api.KeysIn(place.Labels) {
		why := "only Muster sets labels under " + api.Prefix + "; remove it"
		switch {
		case key == api.LabelManaged && place.Labels[key] == "true":
			continue
		case key == api.LabelEnabled:
			why = "this label goes on the namespace"
		case slices.Contains(intent.Keys(), key):
			why = "this is an annotation; move it to the workload's metadata.annotations"
		}
		errs = append(errs, field.Forbidden(place.Path.Child("labels").Key(key).Field(), why))
	}
	return errs
}

func misplacedAnnotations(place workload.Metadata) (errs field.ErrorList) {
	for _, key := range api.KeysIn(place.Annotations) {
		if key != api.AnnotationPlan {
			errs = append(errs, field.Forbidden(place.Path.Child("annotations").Key(key).Field(),
				"Muster reads no annotation of a template; did you mean "+names.Nearest(key, intent.Keys())+" in the workload's own metadata?"))
		}
	}
	return errs
}
