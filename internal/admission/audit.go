package admission

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/policy"
)

// podTimeSettings reach pods through the plan, and so appear in no addition of their own.
var podTimeSettings = []string{
	"pod.tolerations", "pod.imagePullSecrets", "pod.volumes", "pod.initContainers", "pod.sharedMemory",
	"container.env", "container.volumeMounts", "container.downwardEnv",
}

// unapplied describes what a trial with the audited policies adds beyond what was applied, if anything was.
func unapplied(trial defaulting.Result, applied *defaulting.Result, policies policy.Selection) field.ErrorList {
	done, inForce := sets.New[string](), map[string]string{}
	if applied != nil {
		inForce = policies.InForce().Sources()
		for _, a := range applied.Additions {
			done.Insert(a.Key() + string(a.Value))
		}
	}
	var errs field.ErrorList
	for _, a := range trial.Additions {
		own := slices.Contains([]string{api.LabelManaged, api.AnnotationPlan}, a.Path[len(a.Path)-1])
		if !own && !done.Has(a.Key()+string(a.Value)) {
			errs = append(errs, &field.Error{Type: field.ErrorTypeForbidden, Field: a.Field, Detail: "would be set to " + string(a.Value)})
		}
	}
	var settings []string
	for setting, source := range policies.Sources() {
		if name, _, _ := strings.Cut(setting, "["); inForce[setting] != source && slices.Contains(podTimeSettings, name) {
			settings = append(settings, setting)
		}
	}
	if len(settings) > 0 {
		slices.Sort(settings)
		errs = append(errs, field.Forbidden(field.NewPath("spec"), "pods would get the policy's "+strings.Join(settings, ", ")))
	}
	return errs
}
