package launcher

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/launcher/word"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// eachLaunch runs a check on every launch that is sure to happen. Several pods share a template, so a place is
// reported once, for the last of them.
func eachLaunch(check func(*validation.Subject, *runs.Launch) *field.Error) func(*validation.Subject) field.ErrorList {
	return func(s *validation.Subject) (errs field.ErrorList) {
		for _, l := range slices.Backward(s.Launches()) {
			if l.Conditional {
				continue
			}
			if err := check(s, l); err != nil && !slices.ContainsFunc(l.Mistakes(), cutsScriptShort) {
				errs = append(errs, err)
			}
		}
		errs = validation.FirstPerField(errs)
		slices.Reverse(errs)
		return errs
	}
}

// cutsScriptShort says that flags may be written and never arrive. What a launch then lacks is not the fault to mend.
func cutsScriptShort(m launcher.Mistake) bool { return m.Kind == launcher.SplitScript }

// eachMistake words the mistakes of one kind that the user wrote, the first for each place.
func eachMistake(kind launcher.MistakeKind, say func(*predict.Container, launcher.Mistake) string) func(*validation.Subject) field.ErrorList {
	return validation.EachTemplate(func(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
		for _, container := range s.ContainersAt(role.Last()) {
			reported, left := word.Origin{}, mostMistakes
			for _, mistake := range container.Mistakes() {
				if mistake.Kind != kind || mistake.Origin == reported || left == 0 {
					continue
				}
				reported, left = mistake.Origin, left-1
				mistake.Variable = words.Cut(mistake.Variable, longestVariable)
				if path := container.Written(mistake.Origin); path != nil {
					errs = append(errs, validation.Remark(path, "%s", say(container, mistake)))
				}
			}
		}
		return errs
	})
}

const (
	// mostMistakes is for one rule and container. Wording each takes a look at all of its variables.
	mostMistakes    = 10
	longestVariable = 40
)

// remark reports at the place where a setting is written, or else where the launcher is named.
func remark[T comparable](l *runs.Launch, setting launcher.Setting[T], format string, args ...any) *field.Error {
	var path *field.Path
	if setting.Origin != (word.Origin{}) {
		path = l.Written(setting.Origin)
	}
	return validation.Remark(cmp.Or(path, l.Written(l.Origin), l.Path.Field()), format, args...)
}

// added says that a setting is a variable of the controller's or Muster's.
func added[T comparable](l *runs.Launch, setting launcher.Setting[T]) bool {
	return setting.Origin.List == word.Env && l.Written(setting.Origin) == nil
}

// stated gives "--nnodes is 4", or "--nnodes defaults to 1".
func stated(setting launcher.Setting[int]) string {
	if setting.State == launcher.Default {
		return fmt.Sprintf("%s defaults to %d", setting.Name, setting.Value)
	}
	return fmt.Sprintf("%s is %d", setting.Name, setting.Value)
}
