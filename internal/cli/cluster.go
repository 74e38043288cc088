package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/validation"
)

var policyResource = v1alpha1.GroupVersion.WithResource("workloadpolicies")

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
	loader := c.config.ToRawKubeConfigLoader()
	// kubectl's loader falls back on localhost:8080, which would only confuse.
	if raw, err := loader.RawConfig(); err == nil && len(raw.Clusters) == 0 && *c.config.APIServer == "" && !inPod() {
		return errors.New("--cluster needs a kubeconfig; pass --kubeconfig or set " + clientcmd.RecommendedConfigPathEnvVar)
	}
	config, err := loader.ClientConfig()
	if err == nil && b.options.namespace == "" {
		b.options.namespace, _, err = loader.Namespace()
	}
	if err != nil {
		return fmt.Errorf("read the kubeconfig: %w", err)
	}
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{} // The API server has fair queueing of its own.
	if err := b.readCluster(ctx, config); err != nil {
		return fmt.Errorf("read the cluster at %s: %w", config.Host, err)
	}
	return nil
}

func inPod() bool {
	_, err := rest.InClusterConfig()
	return err == nil
}

func (b *batch) readCluster(ctx context.Context, config *rest.Config) error {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	if err := b.readClusterPolicies(ctx, client); err != nil {
		return err
	}
	// A name that is no namespace's cannot go into a URL. A rule reports it.
	namespaces := slices.DeleteFunc(b.namespacesInUse(ctx), func(name string) bool { return len(content.IsDNS1123Label(name)) > 0 })
	for _, name := range namespaces {
		if err := b.readClusterNamespace(ctx, client, name); err != nil {
			return err
		}
	}
	if len(namespaces) == 0 {
		return nil
	}
	if err := b.readClusterParents(ctx, client, namespaces); err != nil {
		return err
	}
	var forbidden []string
	if b.cluster, forbidden, err = cluster.Load(ctx, config, namespaces); len(forbidden) > 0 {
		b.notice(report.Note, manifest.Position{}, "the rules that need these are silent, since you may not list them: "+strings.Join(forbidden, ", "))
	}
	return err
}

// readClusterPolicies lets a policy from --policy stand in for the cluster's of the same name.
func (b *batch) readClusterPolicies(ctx context.Context, client dynamic.Interface) error {
	list, err := client.Resource(policyResource).List(ctx, metav1.ListOptions{})
	switch {
	case apierrors.IsNotFound(err):
		b.notice(report.Note, manifest.Position{}, "the cluster has no policies, since Muster is not installed there")
		return nil
	case apierrors.IsForbidden(err):
		b.notice(report.Warning, manifest.Position{}, "the cluster's policies are left out, since you may not list "+policyResource.GroupResource().String())
		return nil
	case err != nil:
		return err
	}
	for _, item := range list.Items {
		if b.policies[item.GetName()] != nil {
			continue
		}
		p := &v1alpha1.WorkloadPolicy{}
		if err = runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, p); err == nil {
			err = validation.CheckPolicy(p).ToAggregate()
		}
		if err != nil {
			b.notice(report.Note, manifest.Position{}, fmt.Sprintf("the cluster's policy %q is left out, as it is at admission: %v", item.GetName(), err))
		} else {
			b.policies[p.Name] = p
		}
	}
	return nil
}

// readClusterNamespace lets the labels of a Namespace among the inputs win, as applying it would.
func (b *batch) readClusterNamespace(ctx context.Context, client dynamic.Interface, name string) error {
	written, comesAlong := b.namespaces[name]
	namespace, err := client.Resource(corev1.SchemeGroupVersion.WithResource("namespaces")).Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) && !comesAlong:
		b.notice(report.Warning, manifest.Position{}, fmt.Sprintf("the cluster has no namespace %q", name))
	case apierrors.IsNotFound(err), apierrors.IsForbidden(err):
	case err != nil:
		return err
	default:
		if b.namespaces[name] = labels.Merge(namespace.GetLabels(), written); b.namespaces[name][api.LabelEnabled] != "true" {
			b.notice(report.Note, manifest.Position{}, fmt.Sprintf("Muster is not enabled in the namespace %q; it is checked as if it were", name))
		}
	}
	return nil
}
