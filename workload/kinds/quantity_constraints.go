package kinds

import (
	"math"

	"github.com/tidwall/gjson"

	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/workload"
)

// wholeQuantities states that a schema takes a quantity only as an integer or as text, which bars cpu: 0.5.
// It suits kinds without a mutating webhook: one of those, such as Kueue's, rewrites the number first.
func (c constraints) wholeQuantities(w *workload.Workload) {
	if c.Accepted || w.Meta.Labels[kueue.QueueLabel] != "" {
		return
	}
	for _, role := range w.Roles {
		spec := w.Written(role.TemplatePath.Child("spec"))
		for _, list := range []string{"initContainers", "containers"} {
			for i, container := range spec.Get(list).Array() {
				c.wholeResources(container.Get("resources"), role.TemplatePath.Child("spec", list).Item(i, "").Child("resources"))
			}
		}
	}
}

func (c constraints) wholeResources(resources gjson.Result, path *workload.Path) {
	for _, list := range []string{"limits", "requests"} {
		resources.Get(list).ForEach(func(name, amount gjson.Result) bool {
			if amount.Type == gjson.Number && amount.Num != math.Trunc(amount.Num) {
				c.format(path.Child(list).Key(name.Str).Field(), amount.Raw, func(string) []string {
					return []string{"this kind's schema takes no bare fraction; put it in quotes"}
				})
			}
			return true
		})
	}
}
