package cluster

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// MinorVersion asks at most once in presumedFor. Clusters only move up, and a newer one is the stricter,
// so an old answer refuses no good job.
func (d *discoverer) MinorVersion() (minor uint, known bool) {
	d.minor.Lock()
	defer d.minor.Unlock()
	if !d.clock.Now().Before(d.minor.until) {
		d.minor.value = d.askMinorVersion()
		d.minor.until = d.clock.Now().Add(presumedFor)
	}
	return d.minor.value, d.minor.value > 0
}

// askMinorVersion returns zero without a usable answer.
func (d *discoverer) askMinorVersion() uint {
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	var info version.Info
	body, err := d.client.Get().AbsPath("version").DoRaw(ctx)
	if err != nil || jsondoc.Decode(body, &info) != nil {
		return 0
	}
	// A server that emulates an older release has that one's gates. Vendors append a plus.
	minor, err := strconv.ParseUint(strings.TrimSuffix(cmp.Or(info.EmulationMinor, info.Minor), "+"), 10, 16)
	if err != nil {
		return 0
	}
	return uint(minor)
}
