package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/cluster"
)

// connection is --cluster and kubectl's flags that go with it.
type connection struct {
	wanted bool
	config *genericclioptions.ConfigFlags
	flags  *pflag.FlagSet
}

func (c *connection) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.wanted, "cluster", false, "use the cluster's policies, and warn of what it has no room or no object for")
	c.config, c.flags = genericclioptions.NewConfigFlags(true), pflag.NewFlagSet("connection", pflag.ContinueOnError)
	c.config.ClusterName, c.config.Namespace, c.config.CacheDir = nil, nil, nil // The first two names are taken.
	c.config.Timeout = new("30s")
	c.config.AddFlags(c.flags)
	cmd.Flags().AddFlagSet(c.flags)
}

// consult adds what the cluster knows to a batch. It only reads.
func (c *connection) consult(ctx context.Context, b *batch) error {
	if !c.wanted {
		c.flags.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				b.notice(report.Note, manifest.Position{}, fmt.Sprintf("--%s has no effect without --cluster", flag.Name))
			}
		})
		return nil
	}
	reader, err := c.connect(b)
	if err != nil {
		return err
	}
	return b.readCluster(ctx, reader, b.namespacesInUse(ctx))
}

func (c *connection) connect(b *batch) (*cluster.Reader, error) {
	reader, err := cluster.Connect(c.config, b.options.catalog)
	if errors.Is(err, cluster.ErrNoKubeconfig) {
		return nil, errors.New("--cluster needs a kubeconfig; pass --kubeconfig or set " + clientcmd.RecommendedConfigPathEnvVar)
	} else if err != nil {
		return nil, err
	}
	b.options.namespace = cmp.Or(b.options.namespace, reader.Namespace)
	return reader, nil
}

func (b *batch) readCluster(ctx context.Context, reader *cluster.Reader, namespaces []string) error {
	if err := b.readClusterFacts(ctx, reader, namespaces); err != nil {
		return fmt.Errorf("read the cluster at %s: %w", reader.Config.Host, err)
	}
	return nil
}

func (b *batch) readClusterFacts(ctx context.Context, reader *cluster.Reader, namespaces []string) (err error) {
	if err := b.readClusterPolicies(ctx, reader); err != nil {
		return err
	}
	// A name that is no namespace's cannot go into a URL. A rule reports it.
	namespaces = slices.DeleteFunc(namespaces, func(name string) bool { return len(content.IsDNS1123Label(name)) > 0 })
	for _, name := range namespaces {
		if err := b.readClusterNamespace(ctx, reader, name); err != nil {
			return err
		}
	}
	if len(namespaces) == 0 {
		return nil
	}
	if err := b.readClusterParents(ctx, reader, namespaces); err != nil {
		return err
	}
	var forbidden []string
	if b.cluster, forbidden, err = cluster.Load(ctx, reader.Config, namespaces); len(forbidden) > 0 {
		b.notice(report.Note, manifest.Position{}, "the rules that need these are silent, since you may not list them: "+strings.Join(forbidden, ", "))
	}
	return err
}

// readClusterPolicies lets a policy from --policy stand in for the cluster's of the same name.
func (b *batch) readClusterPolicies(ctx context.Context, reader *cluster.Reader) error {
	valid, leftOut, err := reader.Policies(ctx)
	switch {
	case apierrors.IsNotFound(err):
		b.notice(report.Note, manifest.Position{}, "the cluster has no policies, since Muster is not installed there")
		return nil
	case apierrors.IsForbidden(err):
		b.notice(report.Error, manifest.Position{}, fmt.Sprintf(
			"the verdict is not the cluster's, since you may not list %s; ask for the ClusterRole muster-policy-reader", cluster.PolicyResource.GroupResource()))
		return nil
	case err != nil:
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(leftOut)) {
		if b.policies[name] == nil {
			b.notice(report.Note, manifest.Position{}, fmt.Sprintf("the cluster's policy %q is not in force as written, here or at admission: %v", name, leftOut[name]))
		}
	}
	for _, p := range valid {
		b.policies[p.Name] = cmp.Or(b.policies[p.Name], p)
	}
	return nil
}

// readClusterNamespace lets the labels of a Namespace among the inputs win, as applying it would.
func (b *batch) readClusterNamespace(ctx context.Context, reader *cluster.Reader, name string) error {
	written, comesAlong := b.namespaces[name]
	stored, err := reader.NamespaceLabels(ctx, name)
	switch {
	case apierrors.IsNotFound(err) && !comesAlong:
		b.notice(report.Warning, manifest.Position{}, fmt.Sprintf("the cluster has no namespace %q", name))
	case apierrors.IsForbidden(err) && !comesAlong && len(b.options.namespaceLabels) == 0:
		policies, err := b.policySet()
		if policies.NeedsNamespace() {
			b.notice(report.Error, manifest.Position{}, fmt.Sprintf("the verdict is not the cluster's, since you may not get the namespace %q", name))
		}
		return err
	case apierrors.IsNotFound(err), apierrors.IsForbidden(err):
	case err != nil:
		return err
	default:
		if b.namespaces[name] = labels.Merge(stored, written); b.namespaces[name][api.LabelEnabled] != "true" {
			b.notice(report.Note, manifest.Position{}, fmt.Sprintf("Muster is not enabled in the namespace %q; it is checked as if it were", name))
		}
	}
	return nil
}
