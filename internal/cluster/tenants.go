package cluster

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// tenantList spares a large cluster a list of all its pods at each redraw.
type tenantList struct {
	diagnosis.List[*fit.Tenant]
	expires time.Time
}

// readTenants lists the pods of all namespaces. Few users may, so a failure is no gap: the one cause that needs them says what it cannot tell.
func (s *snapshotReader) readTenants(ctx context.Context) {
	const lifetime = 15 * time.Second
	if s.Now.After(s.tenants.expires) {
		var tenants []*fit.Tenant
		err := eachInPages(ctx, func(ctx context.Context, options metav1.ListOptions) (*corev1.PodList, error) {
			options.FieldSelector = podspec.HoldsRoom
			return s.typed.CoreV1().Pods(metav1.NamespaceAll).List(ctx, options)
		}, "", func(pod *corev1.Pod) error {
			tenants = append(tenants, fit.NewTenant(pod))
			return nil
		})
		s.tenants = tenantList{diagnosis.List[*fit.Tenant]{Items: tenants, Read: err == nil}, s.Now.Add(lifetime)}
	}
	s.Tenants = s.tenants.List
}
