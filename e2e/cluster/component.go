package cluster

import (
	"context"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/tools"
)

// Component is a part of the cluster that a test package may choose.
type Component struct {
	name     string
	programs []tools.Tool
	// module holds the manifests below, at the version that the first program is built from.
	module string
	crds   []string
	// role is upstream's ClusterRole. Without one, the component runs as an administrator.
	role string
	// roleName picks it from a file that has several.
	roleName string
	// missingRights are those that the controller needs, and upstream's role lacks.
	missingRights []rbacv1.PolicyRule
	// webhooks are upstream's webhook configurations.
	webhooks string
	// ownWebhooks is a file of config/ that stands in for those, where upstream ships none.
	ownWebhooks string
	// podLabel narrows the pod webhooks, as upstream's kustomize patches do.
	podLabel string
	// converts is set if the webhook server also converts between versions of the CRDs.
	converts bool
	start    func(context.Context, *launch) error

	flags    []string
	crdsOnly bool
}

// WithFlags adds flags to the component's program. An operator's own gang switch is
//
//	MPIOperator.WithFlags("--gang-scheduling=" + GangScheduler)
//	TrainingOperator.WithFlags("--gang-scheduler-name=" + GangScheduler)
func (component Component) WithFlags(flags ...string) Component {
	component.flags = slices.Concat(component.flags, flags)
	return component
}

// CRDsOnly installs the component's kinds, with neither its controller nor its webhooks.
func (component Component) CRDsOnly() Component {
	component.crdsOnly = true
	return component
}

func (component Component) paths(ctx context.Context, relative ...string) (paths []string, err error) {
	if len(relative) == 0 {
		return nil, nil
	}
	source, err := component.programs[0].Source(ctx, component.module)
	for _, path := range relative {
		paths = append(paths, filepath.Join(source, path))
	}
	return paths, err
}

// Install adds a component to the running cluster, or starts one again that was stopped. The
// garbage collector takes up to 30 seconds to notice a new kind.
func (c *Cluster) Install(t testing.TB, component Component) {
	t.Helper()
	must(t, c.prepare(contextOf(t), component))
	must(t, c.run(contextOf(t), component))
}

// StopComponent kills a component's programs and removes its webhooks. Its CRDs stay.
func (c *Cluster) StopComponent(t testing.TB, component Component) {
	t.Helper()
	must(t, c.removeWebhooks(contextOf(t), component))
	c.mu.Lock()
	processes := c.running[component.name]
	delete(c.running, component.name)
	c.mu.Unlock()
	for _, process := range processes {
		process.Kill()
	}
}

// Uninstall stops a component and deletes its CRDs, and with them every object of their kinds.
func (c *Cluster) Uninstall(t testing.TB, component Component) {
	t.Helper()
	c.StopComponent(t, component)
	paths, err := component.paths(contextOf(t), component.crds...)
	must(t, err)
	crds, err := readCRDs(paths)
	must(t, err)
	for _, crd := range crds {
		must(t, c.Client.Delete(contextOf(t), crd))
		c.WaitUntilGone(t, crd)
	}
}

// webhookAddress stays the same for a component, since its CRDs may hold it.
func (c *Cluster) webhookAddress(component Component) netip.AddrPort {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, ok := c.webhookAddresses[component.name]; !ok {
		c.webhookAddresses[component.name] = FreeAddress()
	}
	return c.webhookAddresses[component.name]
}

// prepare installs the component's CRDs.
func (c *Cluster) prepare(ctx context.Context, component Component) error {
	paths, err := component.paths(ctx, component.crds...)
	if err != nil {
		return err
	}
	var conversionURL string
	if component.converts && !component.crdsOnly {
		conversionURL = fmt.Sprintf("https://%s/convert", c.webhookAddress(component))
	}
	return c.installCRDs(ctx, paths, conversionURL)
}

// run starts the component's programs, and waits until its webhooks answer.
func (c *Cluster) run(ctx context.Context, component Component) (err error) {
	if component.crdsOnly {
		return nil
	}
	l := &launch{Cluster: c, component: component, webhook: c.webhookAddress(component)}
	if l.kubeconfig, err = c.identity(ctx, component); err != nil {
		return err
	}
	if err := c.installWebhooks(ctx, component); err != nil {
		return err
	}
	return component.start(ctx, l)
}

// identity gives a component a service account with upstream's own role. Muster tells a
// controller from a user by its rights, so it has to meet the real ones.
func (c *Cluster) identity(ctx context.Context, component Component) (kubeconfig string, err error) {
	if component.role == "" {
		return c.Kubeconfig, nil
	}
	paths, err := component.paths(ctx, component.role)
	if err != nil {
		return "", err
	}
	objects, err := ReadManifests(paths...)
	if err != nil {
		return "", err
	}
	roles, err := ofKind[rbacv1.ClusterRole](objects, "ClusterRole")
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(roles, func(r *rbacv1.ClusterRole) bool { return component.roleName == "" || r.Name == component.roleName })
	if i < 0 {
		return "", fmt.Errorf("%s lacks the ClusterRole of %s", paths[0], component.name)
	}
	role, namespace := roles[i], component.name+"-system"
	role.Name, role.Rules = component.name, append(role.Rules, component.missingRights...)
	if err := c.ensure(ctx, []client.Object{
		&corev1.Namespace{ObjectMeta: named("", namespace)},
		&corev1.ServiceAccount{ObjectMeta: named(namespace, component.name)},
		role,
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: named("", component.name),
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: component.name},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: component.name}},
		},
	}...); err != nil {
		return "", err
	}
	return c.ServiceAccountKubeconfig(ctx, namespace, component.name)
}

// launch is one start of a component.
type launch struct {
	*Cluster
	component  Component
	kubeconfig string
	webhook    netip.AddrPort
}

// main starts the component's first program, and waits for its webhooks if it has any.
func (l *launch) main(ctx context.Context, args ...string) (*Process, error) {
	process, err := l.spawn(ctx, l.component.name, l.component.programs[0], slices.Concat(args, l.flagsOf(l.component), l.component.flags))
	if err != nil || l.component.webhooks == "" {
		return process, err
	}
	return process, process.await(ctx, l.servesTLS(l.webhook))
}

func (l *launch) spawn(ctx context.Context, name string, tool tools.Tool, args []string, env ...string) (*Process, error) {
	process, err := l.startTool(ctx, name, tool, args, append(env, "KUBECONFIG="+l.kubeconfig)...)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running[l.component.name] = append(l.running[l.component.name], process)
	return process, nil
}
