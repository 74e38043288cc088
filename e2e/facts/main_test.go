// Package facts_test checks the warnings that depend on the cluster against a real API server and scheduler.
package facts_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

// The scheduler comes later, with withScheduler, so that one test can see its CRD arrive.
var c = cluster.New(cluster.Options{
	Components:  []cluster.Component{cluster.Controllers, cluster.JobSet},
	MusterFlags: []string{"--gang-backend=scheduler-plugins"},
})

func TestMain(m *testing.M) { os.Exit(c.Run(m)) }

var installScheduler sync.Once

func withScheduler(t *testing.T) {
	installScheduler.Do(func() { c.Install(t, cluster.Scheduler) })
}

// site is a namespace with nodes of its own, which have its name as their pool label.
type site struct {
	*testing.T
	name string
}

func newSite(t *testing.T) site {
	withScheduler(t)
	return site{t, c.Namespace(t)}
}

// addHosts adds nodes with 8 GPUs and 64 CPUs.
func (s site) addHosts(count int, rack string, taints ...corev1.Taint) {
	for range count {
		c.AddNode(s, cluster.Node{
			Labels: map[string]string{"pool": s.name, "example.com/rack": rack}, Taints: taints,
			Capacity: map[corev1.ResourceName]string{"nvidia.com/gpu": "8", "cpu": "64"},
		})
	}
}

// create adds objects until the test ends. NAME in the manifest stands for the site's name.
func (s site) create(manifest string) {
	s.Helper()
	answer := c.Create(s, s.name, s.document(manifest))
	answer.Must(s)
	for _, object := range answer.Objects {
		if object.GetNamespace() == "" {
			s.Cleanup(func() {
				if err := c.Client.Delete(context.WithoutCancel(s.Context()), object); client.IgnoreNotFound(err) != nil {
					s.Error(err)
				}
			})
		}
	}
}

func (s site) setPolicy(spec string) {
	s.create(`{apiVersion: muster.dev/v1alpha1, kind: WorkloadPolicy, metadata: {name: NAME},
  spec: {match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NAME}}}, ` + spec + `}}`)
}

// document starts with a marker, since YAML that starts with a brace is taken for JSON.
func (s site) document(manifest string) string {
	return "---\n" + s.expand(manifest)
}

func (s site) expand(text string) string {
	return strings.ReplaceAll(text, "NAME", s.name)
}

// warns waits until a manifest is accepted with exactly these warnings. Facts reach Muster by a watch.
func (s site) warns(manifest string, want ...string) {
	s.Helper()
	cluster.WaitFor(s, fmt.Sprintf("the warnings are %q", want), func(context.Context) error {
		answer := c.Create(s, s.name, s.document(manifest), cluster.DryRun)
		if answer.Err != nil {
			return answer.Err
		}
		if !slices.EqualFunc(answer.Warnings, want, func(got, want string) bool { return got == s.expand(want) }) {
			return fmt.Errorf("they are %q", answer.Warnings)
		}
		return nil
	})
}

// runs sees a manifest accepted without a warning, and so many of its pods placed.
func (s site) runs(manifest string, pods int) {
	s.Helper()
	s.warns(manifest)
	s.create(manifest)
	c.WaitForReadyPods(s, s.name, pods)
}

// job describes a Job. Its texts are entries of YAML mappings.
type job struct {
	pods                      int
	limits, podSpec, selector string
	annotations, labels       string
}

const (
	wholeHost = "nvidia.com/gpu: 8"
	halfHost  = "nvidia.com/gpu: 4"
	asGang    = `muster.dev/gang: "true"`
)

func (j job) metadata() string {
	return "metadata: {name: train, labels: {" + j.labels + "}, annotations: {" + j.annotations + "}}"
}

func (j job) spec() string {
	return fmt.Sprintf(`spec: {completionMode: Indexed, parallelism: %d, completions: %[1]d, template: {spec: {
  restartPolicy: Never, nodeSelector: {pool: NAME, %s}, volumes: [{name: shm, emptyDir: {medium: Memory}}],
  containers: [{name: main, image: "train:1", resources: {limits: {%s}}, volumeMounts: [{name: shm, mountPath: /dev/shm}]}], %s}}}`,
		max(j.pods, 1), j.selector, j.limits, j.podSpec)
}

func (j job) alone() string {
	return "{apiVersion: batch/v1, kind: Job, " + j.metadata() + ", " + j.spec() + "}"
}

func (j job) replicated(replicas int) string {
	return fmt.Sprintf("{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, %s, spec: {replicatedJobs: [{name: w, replicas: %d, template: {%s}}]}}",
		j.metadata(), replicas, j.spec())
}
