package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/gang"
)

// inputOptions say what check, render and test read, and what they take the cluster to be like.
type inputOptions struct {
	catalog     admission.Catalog
	paths       []string
	policyPaths []string
	exclude     []string
	allowEmpty  bool
	gangBackend choice
	namespace   string
	labelLists  []string
	// namespaceLabels is labelLists, parsed.
	namespaceLabels labels.Set
	// now is what exceptions are held against.
	now time.Time
	// live says that the workloads come from the cluster, and not from paths.
	live bool
}

func (o *inputOptions) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&o.paths, "filename", "f", nil, "a file, a folder or -, like PATH")
	flags.StringArrayVar(&o.policyPaths, "policy", nil, "a file or folder of WorkloadPolicies to apply; may be repeated")
	flags.StringArrayVar(&o.exclude, "exclude", nil, "pass over names or paths in folders that match this pattern; may be repeated")
	flags.BoolVar(&o.allowEmpty, "allow-empty", false, "succeed even if the input holds no Kubernetes object")
	flags.StringVarP(&o.namespace, "namespace", "n", "", "the namespace of workloads that name none")
	flags.StringArrayVar(&o.labelLists, "namespace-labels", nil, "labels of every namespace, as KEY=VALUE,..., for policies that select by them")
	flags.TimeVar(&o.now, "now", time.Time{}, []string{time.RFC3339, time.DateOnly}, "judge exceptions as at this time, such as 2027-02-01T00:00:00Z")
	o.gangBackend.addTo(cmd, "gang-backend", "", "the gang scheduler where no policy names one", gang.BackendNames()...)

	manifests := cobra.FixedCompletions(manifest.Extensions, cobra.ShellCompDirectiveFilterFileExt)
	cmd.ValidArgsFunction = manifests
	utilruntime.Must(errors.Join(cmd.RegisterFlagCompletionFunc("filename", manifests), cmd.RegisterFlagCompletionFunc("policy", manifests)))
}

// complete takes in the arguments, and refuses what cannot be meant.
func (o *inputOptions) complete(args []string) error {
	o.paths = slices.Concat(o.paths, args)
	if o.now.IsZero() {
		o.now = time.Now()
	}
	if o.live && len(o.paths) > 0 {
		return errors.New("--live checks the workloads that are in the cluster, and takes no file; give policies with --policy")
	}
	if !o.live && len(o.paths) == 0 {
		return errors.New("name a file or a folder, or - for standard input")
	}
	if slices.Contains(o.paths, manifest.StdinPath) && slices.Contains(o.policyPaths, manifest.StdinPath) {
		return errors.New("standard input can hold the workloads or the policies, but not both")
	}
	if problems := content.IsDNS1123Label(o.namespace); o.namespace != "" && len(problems) > 0 {
		return fmt.Errorf("--namespace %q: %s", o.namespace, problems[0])
	}
	for _, pattern := range o.exclude {
		if _, err := filepath.Match(pattern, ""); err != nil {
			return fmt.Errorf("--exclude %q: %w", pattern, err)
		}
	}
	var err error
	if o.namespaceLabels, err = labels.ConvertSelectorToLabelsMap(strings.Join(o.labelLists, ",")); err != nil {
		return fmt.Errorf("--namespace-labels takes KEY=VALUE,...: %w", err)
	}
	return nil
}
