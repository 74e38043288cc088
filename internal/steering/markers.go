package steering

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/fit"
)

// sweepFor is how long rounds go on after the last sign of a marker, although no gang waits.
const sweepFor = time.Minute

// mark puts a gang's markers on pods. All others go first, since with both it could start in two domains.
func (r *round) mark(ctx context.Context, c *course, markers []fit.Marker) error {
	present, wanted := sets.New(r.occupancy.Markers(c.applicants())...), sets.New(markers...)
	if err := r.setMarkers(ctx, present.Difference(wanted), nil); err != nil {
		return err
	}
	return r.setMarkers(ctx, wanted.Difference(present), new(api.WithVictim))
}

// sweep removes the markers of gangs that no longer wait. A replaced pod could follow one away from its peers.
func (r *round) sweep(ctx context.Context, courses []*course) {
	left := sets.New(r.occupancy.AllMarkers()...)
	if len(left) == 0 {
		return
	}
	r.lastMarked = r.now
	for _, c := range courses {
		left.Delete(r.occupancy.Markers(c.applicants())...)
	}
	if err := r.setMarkers(ctx, left, nil); err != nil {
		r.watches.changed.Store(true)
		log.FromContext(ctx).Error(err, "Cannot remove the markers of a gang")
	}
}

func (r *round) setMarkers(ctx context.Context, markers sets.Set[fit.Marker], value *string) error {
	var patches []podPatch
	for m := range markers {
		r.lastMarked = r.now
		patches = append(patches, podPatch{m.Pod, patch{Metadata: metadataPatch{Labels: map[string]*string{m.Label: value}}}})
	}
	return r.write(ctx, patches)
}
