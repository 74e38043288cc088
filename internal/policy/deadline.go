package policy

import "github.com/muster-dev/muster/api/v1alpha1"

// DeadlineLimit returns the lowest maxActiveDeadlineSeconds that is enforced, or would be in a trial. Zero means none.
func (s Selection) DeadlineLimit() (lowest int64) {
	for _, limits := range s.Limits() {
		if longest := limits.MaxActiveDeadlineSeconds; longest != nil && limits.Mode != v1alpha1.ModeWarn && (lowest == 0 || *longest < lowest) {
			lowest = *longest
		}
	}
	return lowest
}
