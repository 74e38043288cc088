package policy

import "github.com/muster-dev/muster/api/v1alpha1"

// DeadlineLimit returns the lowest maxActiveDeadlineSeconds that is enforced, or zero.
func (s Selection) DeadlineLimit() (lowest int64) {
	for _, limits := range s.Limits() {
		if longest := limits.MaxActiveDeadlineSeconds; longest != nil && limits.Mode == v1alpha1.ModeEnforce && (lowest == 0 || *longest < lowest) {
			lowest = *longest
		}
	}
	return lowest
}
